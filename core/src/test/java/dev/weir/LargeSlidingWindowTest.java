package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.store.redis.HandSetRedis;
import dev.weir.testkit.CommandCounts;
import dev.weir.testkit.RedisConnection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A sliding window of 100,000 entries, one a millisecond, does little work for any request. */
class LargeSlidingWindowTest {
  private static final int ENTRIES = 100_000;
  private static final Duration PERIOD = ofHours(1);

  /** Writes the log that so many requests would leave, without as many round trips. */
  private static final String FILL =
      """
      for i = 1, ARGV[2] - 1 do
        redis.call('ZADD', KEYS[1], string.format('%.0f', ARGV[1] + i), i .. ':' .. i + 1)
      end
      redis.call('HDEL', 'expiry', KEYS[1])
      """;

  private final RedisConnection redis = HandSetRedis.connection();
  private Bench bench;
  private RateLimiter limiter;

  @ParameterizedTest
  @EnumSource(Store.class)
  void aRefusalKnowsWhichEntryItWaitsFor(Store store) {
    fill(store);
    for (long cost : List.of(1, 2, 31_337, ENTRIES - 1, ENTRIES)) {
      assertThat(limiter.tryAcquire("alice", cost).retryAfter())
          .isEqualTo(PERIOD.minusMillis(ENTRIES - cost));
    }
    bench.advance(PERIOD.minusMillis(1));
    assertThat(limiter.tryAcquire("alice", ENTRIES - 1).allowed()).isTrue();
    assertThat(limiter.tryAcquire("alice").retryAfter()).hasMillis(1);
  }

  @Test
  void aRefusalSearchesTheLogByHalves() {
    fill(Store.REDIS);
    assertThat(CommandCounts.during(redis, () -> limiter.tryAcquire("alice", 77_777)).get("zrange"))
        .isLessThan(25);
  }

  @Test
  void aHugeCostIsOneEntry() {
    new Bench(Store.REDIS)
        .limiter("api", Limit.slidingWindow(1_000_000_000, PERIOD))
        .tryAcquire("alice", 999_999_999);
    assertThat(redis.call("ZCARD", key()).number()).isOne();
  }

  @Test
  void entriesThatAllExpiredAreUnlinkedInOneCommand() {
    fill(Store.REDIS);
    bench.advance(PERIOD);
    assertThat(CommandCounts.during(redis, () -> limiter.tryAcquire("alice", ENTRIES)))
        .containsEntry("unlink", 1L)
        .doesNotContainKey("zremrangebyrank");
    assertThat(redis.call("ZCARD", key()).number()).isOne();
  }

  @Test
  void entriesThatNearlyAllExpiredAreTrimmedAHundredAtATime() {
    fill(Store.REDIS);
    bench.advance(PERIOD.minusMillis(1));
    assertThat(limiter.tryAcquire("alice").remaining()).isEqualTo(ENTRIES - 2);
    assertThat(redis.call("ZCARD", key()).number()).isEqualTo(ENTRIES + 1 - 100);
  }

  /** Leaves the clock at the newest entry. */
  private void fill(Store store) {
    bench = new Bench(store);
    limiter = bench.limiter("api", Limit.slidingWindow(ENTRIES, PERIOD));
    limiter.tryAcquire("alice");
    if (store == Store.REDIS) {
      redis.call("EVAL", FILL, 1, key(), bench.now(), ENTRIES);
      bench.advance(ofMillis(ENTRIES - 1));
      return;
    }
    for (int i = 1; i < ENTRIES; i++) {
      bench.advance(ofMillis(1));
      limiter.tryAcquire("alice");
    }
  }

  private String key() {
    return redis.call("KEYS", "weir:*").texts().get(0);
  }
}
