package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys that something else has changed, and a Redis that has no room for more. */
class DamagedKeysTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  /** Each test has its own, or Redis would be charged for what an earlier one had admitted. */
  @AutoClose
  private final Weir weir =
      Uncounted.weir(Weir.builder().redis(REDIS.url()).timeout(ofMinutes(1)).build());

  @AfterEach
  void mendRedis() {
    weir.close();
    REDIS.call("CONFIG", "SET", "maxmemory", "0");
    REDIS.call("FLUSHALL");
  }

  @ParameterizedTest
  @EnumSource(Counting.class)
  void aForeignValueDegradesOnlyItsOwnDecisionsInABatch(Counting counting) {
    RateLimiter limiter = weir.limiter("api", counting.limit(100, ofDays(365)));
    String key = keyOfAlice(limiter);
    long left = 100;
    for (String damage :
        List.of(
            "LPUSH x",
            "SET abc",
            "SET 1.5",
            "SET -1",
            "SET 007",
            "SET 99999999999999999999999",
            "SET 99999999999999999999999:1:1",
            "ZADD 9999999999999 x",
            "ZADD inf 0:1")) {
      REDIS.call("DEL", key);
      REDIS.call((Object[]) damage.replaceFirst(" ", " " + key + " ").split(" "));

      List<Decision> batch = together(limiter, "bob", "alice", "bob");

      assertThat(batch).as(damage).map(Decision::degraded).containsExactly(false, true, false);
      assertThat(REDIS.call("PTTL", key).number()).isPositive();
      left -= 2;
      assertThat(limiter.peek("bob").remaining()).isEqualTo(left);
    }
  }

  @ParameterizedTest
  @EnumSource(Counting.class)
  void aFullRedisStillRefusesWhomItKnowsToBeOverTheLimit(Counting counting) {
    RateLimiter limiter = weir.limiter("api", counting.limit(1, ofDays(365)));
    limiter.tryAcquire("alice");
    REDIS.call("CONFIG", "SET", "maxmemory", "1");

    List<Decision> batch = together(limiter, "alice", "bob", "alice");

    assertThat(batch).map(Decision::degraded).containsExactly(false, true, false);
    assertThat(batch.get(2).allowed()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(Counting.class)
  void aKeyWithoutATtlGetsOneWhetherItAdmitsRefusesOrIsPeekedAt(Counting counting) {
    RateLimiter limiter = weir.limiter("api", counting.limit(2, ofDays(365)));
    String key = keyOfAlice(limiter);
    Runnable acquire = () -> limiter.tryAcquire("alice");
    for (Runnable use : List.of(acquire, acquire, () -> limiter.peek("alice"))) {
      REDIS.call("PERSIST", key);
      use.run();
      assertThat(REDIS.call("PTTL", key).number()).isPositive();
      assertThat(limiter.peek("alice").remaining()).isZero();
    }
  }

  private static String keyOfAlice(RateLimiter limiter) {
    limiter.tryAcquire("alice");
    return REDIS.call("KEYS", "*").texts().get(0);
  }

  /** Decisions that pile up behind a stalled call, and so share the next. */
  private static List<Decision> together(RateLimiter limiter, String... keys) {
    REDIS.process().signal("STOP");
    CompletableFuture<Decision> ahead = limiter.tryAcquireAsync("ahead");
    List<CompletableFuture<Decision>> batch =
        Stream.of(keys).map(limiter::tryAcquireAsync).toList();
    REDIS.process().signal("CONT");
    ahead.join();
    return batch.stream().map(CompletableFuture::join).toList();
  }
}
