package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.testkit.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefusalCacheTest {
  private static final Limit TEN = Limit.weightedWindow(10, ofMinutes(1));

  private final Bench bench = new Bench(Store.REDIS);
  private final Wire wire = new Wire(bench.engine());
  private final Decider engine = Bench.decider(bench.withShortcuts(wire), bench::now);
  private final RateLimiter limiter = Bench.limiter(engine, "api", TEN);

  @Test
  void aFloodAsksRedisOnceASecondWhileRetryAfterCountsDown() {
    limiter.tryAcquire("alice", 10);
    for (int millis = 0; millis < 3_000; millis += 10) {
      assertThat(limiter.tryAcquire("alice").retryAfter()).isEqualTo(ofMillis(66_000 - millis));
      assertThat(limiter.tryAcquireAsync("alice").join().allowed()).isFalse();
      bench.advance(ofMillis(10));
    }
    assertThat(wire.costs).containsExactly(10L, 1L, 1L, 1L);
  }

  @Test
  void aSmallerCostPassesAndLengthensTheWaitOfTheLarger() {
    limiter.tryAcquire("alice", 5);
    assertThat(limiter.tryAcquire("alice", 8).retryAfter()).isEqualTo(ofMillis(96_000));
    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
    assertThat(limiter.tryAcquire("alice", 8).retryAfter()).isEqualTo(ofMillis(100_000));
  }

  @Test
  void aResetIsSeenAtOnceHereAndAfterASecondElsewhere() {
    exhaust();
    limiter.reset("alice");
    exhaust();
    bench.limiter("api", TEN).reset("alice");
    bench.advance(ofMillis(999));
    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    bench.advance(ofMillis(1));
    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void aLateChargeAndARefundAreSeenAtOnce() {
    LimitSpec spec = LimitSpec.of("api", TEN.rate);
    LimitResult receipt = engine.acquire(spec, "key", 10);
    assertThat(engine.acquire(spec, "key", 1).retryMillis()).isEqualTo(66_000);
    engine.decide(Action.CHARGE, List.of(new PermitRequest(spec, "key", 2)));
    assertThat(engine.acquire(spec, "key", 1).retryMillis()).isEqualTo(75_000);
    engine.decide(Action.REFUND, List.of(new PermitRequest(spec, "key", 10, receipt)));
    assertThat(engine.acquire(spec, "key", 1).allowed()).isTrue();
  }

  @Test
  void anUpgradeAppliesAtOnce() {
    exhaust();
    RateLimiter upgraded = Bench.limiter(engine, "api", Limit.weightedWindow(20, ofMinutes(1)));
    assertThat(upgraded.tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void noMoreThan65536RefusalsAreKept() {
    Bench memory = new Bench(Store.MEMORY);
    Wire counted = new Wire(memory.engine());
    RateLimiter flooded = Bench.limiter(memory.withShortcuts(counted), "api", TEN);
    int keys = 100_000;
    IntStream.range(0, 2 * keys).forEach(i -> flooded.tryAcquire("key" + i % keys, 11));
    assertThat(2 * keys - counted.costs.size()).as("answered locally").isBetween(1, 65_536);
  }

  @Test
  void turnedOffItLeavesEveryDecisionToRedis() {
    try (RedisServer redis = RedisServer.start();
        Weir weir =
            Weir.builder().redis(redis.url()).timeout(ofMinutes(1)).refusalCache(false).build()) {
      RateLimiter once = weir.limiter("api", Limit.fixedWindow(1, ofDays(1)));
      once.tryAcquire("alice");
      assertThat(once.tryAcquire("alice").allowed()).isFalse();
      redis.call("FLUSHALL");
      assertThat(once.tryAcquire("alice").allowed()).isTrue();
    }
  }

  private void exhaust() {
    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
    limiter.tryAcquire("alice", 9);
    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
  }
}
