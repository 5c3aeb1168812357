package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testkit.Await;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.FaultyProxy;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.RunningClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

class RedisFailureTest {
  private static final Duration TIMEOUT = ofSeconds(2);
  private static final Limit DAILY = Limit.fixedWindow(10, ofDays(1));

  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void aCallerBehindAStalledCallWaitsForOneTimeoutAndTheStalledCallIsChargedOnce() {
    try (FaultyProxy proxy = new FaultyProxy(redis);
        RunningClock clock = new RunningClock();
        Weir weir = Uncounted.weir(Weir.builder().redis(proxy.url()).timeout(TIMEOUT).build())) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      awaitRedis(limiter);
      redis.process().signal("STOP");
      long before = proxy.scriptCalls();
      CompletableFuture<Decision> sent = limiter.tryAcquireAsync("alice", 3);
      Await.until("the first is in flight", () -> proxy.scriptCalls() > before);

      // This one waits for the first to fail and then for Redis, both within its one timeout.
      long start = clock.nanos();
      assertThat(limiter.tryAcquire("bob").degraded()).isTrue();
      assertThat(Duration.ofNanos(clock.nanos() - start))
          .isLessThan(TIMEOUT.plus(TIMEOUT.dividedBy(2)));
      assertThat(sent.join().degraded()).isTrue();

      redis.process().signal("CONT");
      awaitRedis(limiter);
      assertThat(limiter.peek("alice").remaining()).isEqualTo(7);
    }
  }

  @Test
  void aCallerWaitsForASlowRedisAsLongAsTheTimeoutAllows() {
    try (RunningClock clock = new RunningClock();
        Weir weir = Weir.builder().redis(redis.url()).timeout(ofMinutes(1)).build()) {
      redis.process().signal("STOP");
      CompletableFuture<Decision> waiting = weir.limiter("api", DAILY).tryAcquireAsync("alice");
      long start = clock.nanos();
      Await.until(
          "the default timeout has passed twice",
          () -> clock.nanos() - start > ofMillis(500).toNanos());
      redis.process().signal("CONT");

      assertThat(waiting.join().degraded()).isFalse();
    }
  }

  @Test
  void localCountersKeepTheLimitUntilRedisIsBack() {
    try (Weir weir = connect()) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      redis.process().kill();
      assertThat(limiter.tryAcquire("alice", 10)).matches(d -> d.allowed() && d.degraded());
      assertThat(limiter.tryAcquireAsync("alice").join())
          .matches(d -> !d.allowed() && d.degraded());
      assertThatThrownBy(() -> limiter.reset("bob"))
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageStartingWith("Redis did not confirm a reset: ");

      redis.restart();
      awaitRedis(limiter);
      assertThat(limiter.tryAcquire("bob")).matches(d -> d.remaining() == 9 && !d.degraded());
      assertThat(limiter.tryAcquire("alice")).matches(d -> !d.allowed() && !d.degraded());
    }
  }

  @Test
  void onceTheBreakerIsOpenNobodyWaits() {
    try (Weir weir = Weir.builder().redis(redis.url()).timeout(ofMillis(250)).build()) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      redis.process().signal("STOP");
      Await.until("the breaker opens", () -> limiter.tryAcquireAsync("alice").isDone());

      assertThat(Stream.generate(() -> limiter.tryAcquireAsync("bob").isDone()).limit(1_000))
          .containsOnly(true);
      redis.process().signal("CONT");
      awaitRedis(limiter);
    }
  }

  @Test
  void aFloodCannotSwitchOffALimitThatAllowsInAnOutage() {
    try (Weir weir = Weir.builder().redis(redis.url()).timeout(ofMinutes(1)).build()) {
      RateLimiter limiter = weir.limiter("api", DAILY.onOutage(OnOutage.ALLOW));
      redis.process().signal("STOP");
      List<CompletableFuture<Decision>> flood =
          Stream.generate(() -> limiter.tryAcquireAsync("alice")).limit(50_000).toList();
      redis.process().signal("CONT");

      // Redis admits the limit among those that could wait, and a full queue refuses the rest.
      assertThat(flood.stream().map(CompletableFuture::join).filter(Decision::allowed)).hasSize(10);
    }
  }

  @Test
  void startsWithoutRedisAndFindsItLater() {
    redis.process().kill();
    try (Weir weir = connect()) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      assertThat(limiter.tryAcquire("alice")).matches(d -> d.allowed() && d.degraded());
      redis.restart();
      awaitRedis(limiter);
    }
  }

  @Test
  void aRedisThatCannotWriteDegradesTheDecision() {
    try (Weir weir = connect()) {
      redis.call("CONFIG", "SET", "maxmemory", "1");
      for (Counting counting : Counting.values()) {
        assertThat(weir.limiter("api", counting.limit(1, ofDays(1))).tryAcquire("alice"))
            .matches(d -> d.allowed() && d.degraded());
      }
    }
  }

  @Test
  void closeAnswersEveryDecisionThatStillWaits() {
    List<CompletableFuture<Decision>> waiting;
    try (Weir weir = Weir.builder().redis(redis.url()).timeout(ofMinutes(1)).build()) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      redis.process().signal("STOP");
      waiting = Stream.generate(() -> limiter.tryAcquireAsync("alice")).limit(5_000).toList();
    }
    assertThat(waiting).allMatch(each -> each.isDone() && each.join().degraded());
  }

  @Test
  void aBorrowedClientThatWasShutDownDegradesEveryCaller() {
    Config config = new Config().setNettyThreads(1).setThreads(1);
    config.useSingleServer().setAddress(redis.url()).setConnectionMinimumIdleSize(1);
    RedissonClient client = Redisson.create(config);
    try (Weir weir = Weir.builder().redisson(client).timeout(TIMEOUT).build()) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      client.shutdown();
      Crowd.run(
          16,
          thread -> {
            for (int i = 0; i < 500; i++) {
              assertThat(limiter.tryAcquire("alice").degraded()).isTrue();
            }
          });
    }
  }

  private Weir connect() {
    return Weir.builder().redis(redis.url()).timeout(TIMEOUT).build();
  }

  private static void awaitRedis(RateLimiter limiter) {
    Await.until("Redis decides", () -> !limiter.peek("probe").degraded());
  }
}
