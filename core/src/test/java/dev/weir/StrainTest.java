package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.store.LimitResult;
import dev.weir.testkit.Child;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Redis is healthy, and it is the JVM that is flooded, paused or short of memory. */
class StrainTest {
  private static final Limit TEN = Limit.fixedWindow(10, ofDays(1));

  @AutoClose private final RedisServer redis = RedisServer.start();

  @AutoClose
  private final Weir weir = Weir.builder().redis(redis.url()).timeout(ofSeconds(30)).build();

  @Test
  void aFloodOnAHealthyRedisIsRefusedOnceTheQueueIsFull() {
    RateLimiter limiter = weir.limiter("api", Limit.fixedWindow(1, ofHours(1)));
    List<CompletableFuture<Decision>> flood =
        IntStream.range(0, 600_000)
            .mapToObj(i -> limiter.tryAcquireAsync("k" + i % 50_000))
            .toList();

    List<Decision> decisions = flood.stream().map(CompletableFuture::join).toList();

    assertThat(decisions.stream().filter(Decision::allowed).count()).isBetween(32_768L, 50_000L);
    assertThat(decisions.stream().filter(Decision::degraded))
        .allMatch(decision -> ((LimitResult) decision).isUnavailable());
  }

  @Test
  void aReplyThatArrivesWhileTheJvmIsPausedIsRead() {
    try (Child jvm = Child.java(List.of(), OneCall.class, redis.url())) {
      jvm.await("it has connected", () -> jvm.out().contains("connected"));
      redis.call("CLIENT", "PAUSE", 60_000, "WRITE");
      jvm.tell("go");
      jvm.await(
          "it waits", () -> redis.call("INFO", "clients").text().contains("blocked_clients:1"));
      jvm.signal("STOP");
      redis.call("CLIENT", "UNPAUSE");
      LockSupport.parkNanos(OneCall.TIMEOUT.plusMillis(500).toNanos());
      jvm.signal("CONT");

      assertThat(jvm.exitCode()).isZero();
      assertThat(jvm.out()).contains("degraded: false");
    }
  }

  @Test
  void pausesOfTheJvmAdmitNothingMore() {
    try (Child jvm = Child.java(List.of(), Callers.class, redis.url())) {
      jvm.await("it is under way", () -> redis.call("DBSIZE").number() > 0);
      for (int pause = 0; pause < 4; pause++) {
        jvm.signal("STOP");
        LockSupport.parkNanos(ofMillis(600).toNanos());
        jvm.signal("CONT");
        LockSupport.parkNanos(ofMillis(100).toNanos());
      }
      jvm.tell("stop");

      assertThat(jvm.exitCode()).isZero();
      assertThat(jvm.out()).contains("admitted 200");
    }
  }

  static final class OneCall {
    static final Duration TIMEOUT = ofSeconds(2);

    public static void main(String[] arguments) throws IOException {
      try (Weir weir = Weir.builder().redis(arguments[0]).timeout(TIMEOUT).build()) {
        System.out.println("connected");
        System.in.read();
        System.out.println("degraded: " + weir.limiter("api", TEN).tryAcquire("a").degraded());
      }
    }
  }

  /** Sixteen threads that always have a call in flight, until they are told to stop. */
  static final class Callers {
    public static void main(String[] arguments) throws IOException {
      try (Weir weir = Weir.builder().redis(arguments[0]).refusalCache(false).build()) {
        RateLimiter limiter = weir.limiter("api", Limit.fixedWindow(200, ofDays(1)));
        AtomicInteger admitted = new AtomicInteger();
        AtomicBoolean stopped = new AtomicBoolean();
        Runnable calls =
            () ->
                Crowd.run(
                    16,
                    thread -> {
                      while (limiter.tryAcquire("alice").allowed()
                          ? admitted.incrementAndGet() > 0
                          : !stopped.get()) {
                        Thread.onSpinWait();
                      }
                    });
        CompletableFuture<Void> running = CompletableFuture.runAsync(calls, Crowd::startDaemon);
        System.in.read();
        stopped.set(true);
        running.join();
        System.out.println("admitted " + admitted);
      }
    }
  }

  @Test
  void whatIsRememberedOfAHealthyRedisFitsInASmallHeap() {
    try (Child jvm =
        Child.java(
            List.of("-Xmx64m", "-XX:+ExitOnOutOfMemoryError"), ManyKeys.class, redis.url())) {
      assertThat(jvm.exitCode()).as(jvm.out()).isZero();
    }
  }

  /** An application that needs over half of its heap for itself. */
  static final class ManyKeys {
    public static void main(String[] arguments) {
      List<byte[]> own = Stream.generate(() -> new byte[100_000]).limit(400).toList();
      try (Weir weir = Weir.builder().redis(arguments[0]).timeout(ofMinutes(1)).build()) {
        RateLimiter limiter = weir.limiter("api", Limit.slidingWindow(100, ofHours(1)));
        for (int batch = 0; batch < 150; batch++) {
          String prefix = batch + ":";
          IntStream.range(0, 1_000)
              .mapToObj(i -> limiter.tryAcquireAsync(prefix + i))
              .toList()
              .forEach(CompletableFuture::join);
        }
      }
      System.out.println(own.size());
    }
  }
}
