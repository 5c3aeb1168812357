package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.store.connection.RedissonInternals;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.RedisResponseTimeoutException;
import org.redisson.config.Config;

class BorrowedClientTest {
  private static final Limit DAILY = Limit.fixedWindow(10, ofDays(1));

  @AutoClose private final RedisServer redis = RedisServer.start();
  private final Config config = new Config().setLazyInitialization(true).setNettyThreads(2);
  private RedissonClient client;

  @AfterEach
  void theClientStillWorksAfterWeirIsClosed() {
    try {
      assertThat(client.getAtomicLong("own").incrementAndGet()).isOne();
    } finally {
      client.shutdown();
    }
  }

  @Test
  void aLazyClientCountsTheVeryFirstRequestInRedis() {
    config.useSingleServer().setAddress(redis.url());
    try (Weir weir = borrow(ofMinutes(1))) {
      assertThat(weir.limiter("api", DAILY).tryAcquire("alice").degraded()).isFalse();
      assertThat(redis.call("KEYS", "*:api:*").texts()).hasSize(1);
    }
  }

  /**
   * A decision ends seconds before Redisson gives its call up, so only the call's own future tells
   * when nothing more can be sent.
   */
  @Test
  void aClientWithDefaultRetriesNeverResendsAScriptWhoseReplyIsLate() {
    config.setLazyInitialization(false).useSingleServer().setAddress(redis.url());
    client = Redisson.create(config);
    Object[] words = {"return redis.call('INCR', KEYS[1])", 1, "runs"};
    redis.process().signal("STOP");

    CompletableFuture<?> call =
        new RedissonInternals(client, ofMillis(100)).eval("runs", words).toCompletableFuture();
    Await.until("Redisson gives up", call::isDone);
    redis.process().signal("CONT");

    assertThat(call)
        .failsWithin(Duration.ZERO)
        .withThrowableThat()
        .withCauseInstanceOf(RedisResponseTimeoutException.class);
    Await.until("Redis catches up", () -> redis.call("EXISTS", "runs").number() == 1);
    assertThat(redis.call("GET", "runs").text()).isEqualTo("1");
  }

  @Test
  void aLazyClientFindsARedisThatStartsLater() {
    config.useSingleServer().setAddress(redis.url()).setRetryAttempts(0);
    redis.process().kill();
    try (Weir weir = borrow(ofMillis(1_000))) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      assertThat(limiter.tryAcquire("alice")).matches(d -> d.allowed() && d.degraded());
      redis.restart();
      Await.until("Redis decides", () -> !limiter.peek("alice").degraded());
    }
  }

  private Weir borrow(Duration timeout) {
    client = Redisson.create(config);
    return Weir.builder().redisson(client).timeout(timeout).build();
  }
}
