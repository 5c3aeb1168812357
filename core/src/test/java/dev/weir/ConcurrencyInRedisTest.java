package dev.weir;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.store.redis.HandSetRedis;
import dev.weir.testkit.CommandCounts;
import dev.weir.testkit.RedisConnection;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What calls in flight cost Redis. */
class ConcurrencyInRedisTest {
  private static final String KEY = "weir:v1:{9_n6hKBxND29r91K816YAQ}:export:concurrency:15000";

  private final Bench bench = new Bench(Store.REDIS);
  private final RedisConnection redis = HandSetRedis.connection();
  private final Decider engine = Bench.decider(bench.engine(), bench::now);

  @Test
  void aReleaseCostsAFewCommandsHoweverManyCallsCameAfterIt() {
    RateLimiter limiter = Bench.limiter(engine, "export", Limit.concurrency(1_000));
    List<Decision> calls = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      calls.add(limiter.tryAcquire("alice"));
      bench.advance(ofMillis(14));
    }

    assertThat(redis.call("ZCARD", KEY).number()).isBetween(1L, 16L);
    assertThat(CommandCounts.during(redis, calls.get(0)::release).get("zadd")).isBetween(1L, 16L);
    assertThat(limiter.peek("alice").remaining()).isOne();
  }
}
