package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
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
  void aLazyClientWithDefaultRetriesCountsAtOnceAndNeverResends() throws InterruptedException {
    config.useSingleServer().setAddress(redis.url());
    try (Weir weir = borrow()) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      assertThat(limiter.tryAcquire("alice").degraded()).isFalse();
      redis.process().signal("STOP");
      assertThat(limiter.tryAcquire("alice", 3).degraded()).isTrue();
      // Redisson would send it again within two seconds of the timeout.
      Thread.sleep(2_500);
      redis.process().signal("CONT");
      Await.until("Redis decides", () -> !limiter.peek("alice").degraded());
      assertThat(limiter.peek("alice").remaining()).isEqualTo(6);
    }
  }

  @Test
  void aLazyClientFindsARedisThatStartsLater() {
    config.useSingleServer().setAddress(redis.url()).setRetryAttempts(0);
    redis.process().kill();
    try (Weir weir = borrow()) {
      RateLimiter limiter = weir.limiter("api", DAILY);
      assertThat(limiter.tryAcquire("alice")).matches(d -> d.allowed() && d.degraded());
      redis.restart();
      Await.until("Redis decides", () -> !limiter.peek("alice").degraded());
    }
  }

  private Weir borrow() {
    client = Redisson.create(config);
    return Weir.builder().redisson(client).timeout(ofMillis(1_000)).build();
  }
}
