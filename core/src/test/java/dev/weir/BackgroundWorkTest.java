package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.DistantRedis;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Weir does on its own threads neither dies, nor holds up the application's calls. */
class BackgroundWorkTest {
  private static final Limit PLENTY = Limit.fixedWindow(1_000_000_000, ofDays(1));

  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void reloadsAndRenewalsOutliveAnOutOfMemoryError(@TempDir Path folder) {
    try (Child jvm =
        Child.java(List.of("-Xmx32m"), Glutton.class, folder.resolve("weir.yaml").toString())) {
      assertThat(jvm.exitCode()).as(jvm.err()).isZero();
      assertThat(jvm.out().lines()).containsExactly("reloaded", "a second call passes: false");
    }
  }

  /** Holds the whole heap for long enough that every background task meets the error. */
  static final class Glutton {
    private static final String RULES =
        "limits: {one: {algorithm: concurrency, max: 1, expire-after: 3s}, api: {rate: %d/h}}";

    public static void main(String[] arguments) throws IOException {
      Path file = Files.writeString(Path.of(arguments[0]), RULES.formatted(1));
      try (Weir weir = Weir.load(file)) {
        fillTheHeap();
        Decision call = weir.limiter("one").tryAcquire("alice");
        long outlived = System.nanoTime() + ofMillis(3_500).toNanos();
        Files.writeString(file, RULES.formatted(2));
        Await.until("it reloads", () -> weir.limiter("api").peek("a").limit() == 2);
        System.out.println("reloaded");
        Await.until("the slot would have expired", () -> System.nanoTime() - outlived > 0);
        System.out.println("a second call passes: " + weir.limiter("one").peek("alice").allowed());
        call.release();
      }
    }

    private static void fillTheHeap() {
      LockSupport.parkNanos(1);
      Object[] chain = null;
      for (long end = System.nanoTime() + 2_500_000_000L; System.nanoTime() - end < 0; ) {
        try {
          chain = new Object[] {chain, new byte[8]};
        } catch (OutOfMemoryError full) {
          LockSupport.parkNanos(100_000_000);
        }
      }
    }
  }

  @Test
  void slowCallbacksHoldUpNeitherAReleaseNorASequence() {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    try (Weir weir = connect(redis.url())) {
      Decision call = weir.limiter("export", Limit.concurrency(1)).tryAcquire("alice");
      AtomicInteger stuck = new AtomicInteger();
      redis.process().signal("STOP");
      for (int i = 0; i < 64; i++) {
        weir.limiter("api", PLENTY)
            .tryAcquireAsync("key" + i)
            .thenRun(
                () -> {
                  stuck.incrementAndGet();
                  while (!gate.isDone()) {
                    LockSupport.parkNanos(1_000_000);
                  }
                });
      }
      redis.process().signal("CONT");
      Await.until("callbacks are stuck", () -> stuck.get() >= 2);

      Runnable work =
          () -> {
            call.release();
            weir.sequence("ids").next();
            gate.complete(null);
          };
      Crowd.startDaemon(work);

      Await.until("both return", ofSeconds(20), gate::isDone);
    } finally {
      gate.complete(null);
    }
  }

  @Test
  void asynchronousWaitsInALeakyBucketShareAFewThreads() {
    try (Weir weir = Weir.inMemory()) {
      RateLimiter paced =
          weir.limiter("mail", Limit.leakyBucket(500, ofSeconds(1), 300, ofMinutes(1)));
      long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();

      List<CompletableFuture<Decision>> waits =
          Stream.generate(() -> paced.tryAcquireAsync("all")).limit(300).toList();

      assertThat(waits).allMatch(wait -> wait.join().allowed());
      assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
          .isLessThan(Runtime.getRuntime().availableProcessors() + 20);
    }
  }

  @Test
  void theFirstCallThatWaitsKeepsTheCallersInterrupt() {
    try (Weir weir = Weir.builder().redis(redis.url()).build()) {
      redis.process().signal("STOP");
      Thread.currentThread().interrupt();

      boolean degraded = weir.limiter("api", PLENTY).tryAcquire("alice").degraded();

      assertThat(Thread.interrupted()).isTrue();
      assertThat(degraded).isTrue();
      redis.process().signal("CONT");
    }
  }

  @Test
  void closingFlushesEveryKeyToADistantRedisAndDecisionsGoAheadOfTheFlush() throws IOException {
    try (DistantRedis distant = new DistantRedis(redis, ofMillis(30));
        Weir weir = connect(distant.url())) {
      Counter views = weir.counter("views").buffered(ofDays(1));
      IntStream.range(0, 9_999).forEach(i -> views.add("page" + i, 1));
      RateLimiter limiter = weir.limiter("api", PLENTY);

      CompletableFuture<Void> closed = CompletableFuture.runAsync(weir::close, Crowd::startDaemon);
      Await.until("the flush has begun", () -> keys() > 0);
      List<Long> flushedMeanwhile = new ArrayList<>();
      for (long before = keys(); before < 8_000; before = keys()) {
        limiter.peek("alice");
        flushedMeanwhile.add(keys() - before);
      }
      closed.join();

      assertThat(keys()).isEqualTo(9_999);
      assertThat(flushedMeanwhile).as("decisions made during the flush").hasSizeGreaterThan(3);
    }
  }

  @Test
  void aBufferWithManyKeysFlushesEarlyAndNoAdditionWaits() {
    try (Weir weir = connect(redis.url())) {
      Counter views = weir.counter("views").buffered(ofDays(1));
      redis.process().signal("STOP");
      IntStream.range(0, 30_000).forEach(i -> views.add("page" + i, 1));
      redis.process().signal("CONT");

      Await.until("it flushes before its time", () -> keys() >= 10_000);
    }
    assertThat(keys()).isEqualTo(30_000);
  }

  private long keys() {
    return redis.call("DBSIZE").number();
  }

  private static Weir connect(String url) {
    return Uncounted.weir(Weir.builder().redis(url).timeout(ofMinutes(1)).build());
  }
}
