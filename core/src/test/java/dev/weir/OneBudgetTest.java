package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.store.LimitResult;
import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A key has one budget, whether Redis decides or this instance does. */
class OneBudgetTest {
  private static final Limit TEN = Limit.fixedWindow(10, ofDays(1));
  private static final List<Limit> TEN_BY_EACH_ALGORITHM =
      List.of(
          TEN,
          Limit.weightedWindow(10, ofDays(366)),
          Limit.slidingWindow(10, ofDays(1)),
          Limit.tokenBucket(10, ofDays(1), 10));

  private RedisServer redis;
  private Weir weir;

  @BeforeEach
  void start(@TempDir Path snapshots) {
    redis = RedisServer.start("--dir", snapshots.toString());
    weir = connect();
  }

  @AfterEach
  void stop() {
    weir.close();
    redis.close();
  }

  @Test
  void aKeyGoesOnWhereRedisLeftOffAndRedisLearnsWhatItMissed() {
    List<RateLimiter> limiters =
        TEN_BY_EACH_ALGORITHM.stream().map(limit -> weir.limiter("api", limit)).toList();
    limiters.forEach(limiter -> limiter.tryAcquire("alice", 7));

    stopRedis();
    assertThat(limiters).allSatisfy(limiter -> assertThat(admitted(limiter, "alice")).isEqualTo(3));
    limiters.forEach(limiter -> limiter.tryAcquire("bob", 4));
    restartRedis();

    assertThat(limiters).allSatisfy(limiter -> assertThat(admitted(limiter, "alice")).isZero());
    try (Weir other = connect()) {
      for (Limit limit : TEN_BY_EACH_ALGORITHM) {
        RateLimiter there = other.limiter("api", limit);
        assertThat(there.peek("alice").remaining()).isZero();
        Await.until(
            "bob, who has not called again, is charged", () -> remaining(there, "bob") < 10);
        assertThat(remaining(there, "bob")).isEqualTo(6);
      }
    }
  }

  @Test
  void whatOtherInstancesHadSpentCountsAndEachTakesItsPartOfTheRest() {
    try (Weir other = connect()) {
      other.limiter("api", TEN).tryAcquire("alice", 5);
    }
    RateLimiter limiter = weir.limiter("api", TEN.instances(2));
    limiter.tryAcquire("alice");

    stopRedis();

    assertThat(admitted(limiter, "alice")).isEqualTo(2);
  }

  @Test
  void aResetOnAnotherInstanceIsFollowedToo() {
    for (Limit limit : TEN_BY_EACH_ALGORITHM) {
      weir.limiter("api", limit).tryAcquire("alice", 9);
    }
    redis.call("FLUSHALL");
    for (Limit limit : TEN_BY_EACH_ALGORITHM) {
      weir.limiter("api", limit).tryAcquire("alice", 2);
    }

    stopRedis();

    for (Limit limit : TEN_BY_EACH_ALGORITHM) {
      assertThat(admitted(weir.limiter("api", limit), "alice")).as("%s", limit).isEqualTo(8);
    }
  }

  @Test
  void whatHasLeftItsWindowDuringAnOutageIsNotCharged() {
    Limit brief = Limit.tokenBucket(1_000, ofSeconds(1), 10);
    RateLimiter limiter = weir.limiter("api", brief);
    stopRedis();
    for (int admitted = 0; admitted < 500; ) {
      admitted += admitted(limiter, "alice");
    }
    Await.until("the bucket is full again", () -> limiter.peek("alice").remaining() == 10);
    restartRedis();

    assertThat(limiter.tryAcquire("alice", 10).allowed()).isTrue();
  }

  @Test
  void callsInFlightKeepTheirSlotsIntoAnOutageAndOutOfIt() {
    RateLimiter limiter = weir.limiter("export", Limit.concurrency(2));
    Decision before = limiter.tryAcquire("alice");

    stopRedis();
    Decision during = limiter.tryAcquire("alice");
    assertThat(during.allowed()).isTrue();
    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    during.release();
    during = limiter.tryAcquire("alice");
    assertThat(during.allowed()).isTrue();
    restartRedis();

    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    before.release();
    try (Weir other = connect()) {
      RateLimiter there = other.limiter("export", Limit.concurrency(2));
      Await.until("a renewal has moved the slot to Redis", () -> remaining(there, "alice") == 1);
      during.release();
      Await.until("it is freed there", ofSeconds(5), () -> remaining(there, "alice") == 2);
    }
  }

  @Test
  void aSpentKeyStaysSpentAfterClosing() {
    RateLimiter limiter = weir.limiter("api", TEN);
    limiter.tryAcquire("alice", 10);

    weir.close();

    assertThat(admitted(limiter, "alice")).isZero();
  }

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

  /** Stops it with its data kept, and waits until Weir has noticed. */
  private void stopRedis() {
    redis.call("SAVE");
    redis.process().kill();
    RateLimiter probe = weir.limiter("probe", TEN);
    Await.until("the breaker opens", () -> probe.tryAcquireAsync("probe").isDone());
  }

  private void restartRedis() {
    redis.restart();
    Await.until("Redis decides", () -> !weir.limiter("probe", TEN).peek("other").degraded());
  }

  private Weir connect() {
    return Weir.builder().redis(redis.url()).timeout(ofSeconds(30)).build();
  }

  private static long remaining(RateLimiter limiter, String key) {
    return limiter.peek(key).remaining();
  }

  private static int admitted(RateLimiter limiter, String key) {
    return Site.admitted(() -> limiter.tryAcquire(key));
  }
}
