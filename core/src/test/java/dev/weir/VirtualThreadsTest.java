package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import dev.weir.testkit.Jdks;
import dev.weir.testkit.RedisServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class VirtualThreadsTest {
  @Test
  void tenThousandWaitForAStalledRedisOnOneCarrierInASmallHeap() {
    Optional<Path> jdk = Jdks.atLeast(21);
    assumeTrue(jdk.isPresent(), "left out by -Djdk25.home=none");
    try (RedisServer redis = RedisServer.start();
        Child jvm =
            Child.start(
                List.of(
                    jdk.get().resolve("bin/java").toString(),
                    "-Xmx64m",
                    "-XX:+ExitOnOutOfMemoryError",
                    "-Djdk.virtualThreadScheduler.maxPoolSize=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Callers.class.getName(),
                    redis.url()),
                Map.of())) {
      jvm.await("it has connected", () -> jvm.out().contains("connected"));
      redis.process().signal("STOP");
      jvm.tell("go");
      // Had one of them pinned the only carrier, the next could not have started.
      jvm.await("all wait at once", () -> jvm.out().contains("all waiting"));
      redis.process().signal("CONT");

      assertThat(jvm.exitCode()).as(jvm.err()).isZero();
      assertThat(jvm.out().lines()).last().isEqualTo("admitted 100");
    }
  }

  static final class Callers {
    public static void main(String[] arguments) throws Exception {
      try (Weir weir = Weir.builder().redis(arguments[0]).timeout(ofMinutes(1)).build()) {
        RateLimiter limiter = weir.limiter("api", Limit.fixedWindow(100, ofDays(1)));
        System.out.println("connected");
        System.in.read();
        AtomicInteger admitted = new AtomicInteger();
        Runnable call = () -> admitted.addAndGet(limiter.tryAcquire("alice").allowed() ? 1 : 0);
        var start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
          threads.add((Thread) start.invoke(null, call));
        }
        Await.until(
            "all wait", () -> threads.stream().allMatch(t -> t.getState() == Thread.State.WAITING));
        System.out.println("all waiting");
        for (Thread thread : threads) {
          thread.join();
        }
        System.out.println("admitted " + admitted);
      }
    }
  }
}
