package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import dev.weir.testkit.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class VirtualThreadsTest {
  private static final File INSTALLED = new File("/usr/lib/jvm");
  private static final Pattern NEW_ENOUGH = Pattern.compile("JAVA_VERSION=\"(2[1-9]|[3-9]\\d)");

  @Test
  void tenThousandWaitForAStalledRedisOnOneCarrierInASmallHeap() throws IOException {
    Optional<Path> java = newJava();
    assumeTrue(java.isPresent(), "needs Java 21 or newer in " + INSTALLED);
    try (RedisServer redis = RedisServer.start();
        Child jvm =
            Child.start(
                List.of(
                    java.get().toString(),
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

  private static Optional<Path> newJava() throws IOException {
    for (File home : Optional.ofNullable(INSTALLED.listFiles()).orElse(new File[0])) {
      Path release = home.toPath().resolve("release");
      if (Files.exists(release) && NEW_ENOUGH.matcher(Files.readString(release)).find()) {
        return Optional.of(home.toPath().resolve("bin/java"));
      }
    }
    return Optional.empty();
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
