package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.DistantRedis;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** With a network hop, several small batches are in flight at once. */
class DistantRedisTest {
  private static final Limit ONE = Limit.fixedWindow(1, Duration.ofDays(1));

  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void aDecisionDoesNotWaitForTheAnswerToTheOneBeforeIt() throws IOException {
    try (DistantRedis distant = new DistantRedis(redis, Duration.ofMillis(2));
        Weir weir =
            Uncounted.weir(
                Weir.builder().redis(distant.url()).timeout(Duration.ofSeconds(30)).build())) {
      RateLimiter limiter = weir.limiter("api", ONE);
      distant.holdReplies(true);
      List<CompletableFuture<Decision>> decisions = new ArrayList<>();
      for (int i = 1; i <= 4; i++) {
        decisions.add(limiter.tryAcquireAsync("key-" + i));
        int sent = i;
        Await.until("Redis has charged it", () -> redis.call("DBSIZE").number() == sent);
      }
      assertThat(decisions).noneMatch(CompletableFuture::isDone);

      distant.holdReplies(false);

      assertThat(decisions)
          .map(CompletableFuture::join)
          .allMatch(each -> each.allowed() && !each.degraded());
    }
  }

  @Test
  void smallBatchesThatGetNoAnswerAreAnOutageAndNotAnOverload() throws IOException {
    try (DistantRedis distant = new DistantRedis(redis, Duration.ofMillis(2));
        Weir weir =
            Uncounted.weir(
                Weir.builder().redis(distant.url()).timeout(Duration.ofSeconds(1)).build())) {
      RateLimiter limiter = weir.limiter("api", ONE.onOutage(OnOutage.ALLOW));
      distant.holdReplies(true);
      List<CompletableFuture<Decision>> decisions = new ArrayList<>();
      for (int i = 0; i < 6; i++) {
        decisions.add(limiter.tryAcquireAsync("key"));
        LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      }

      assertThat(decisions)
          .map(CompletableFuture::join)
          .allMatch(each -> each.allowed() && each.degraded());
    }
  }
}
