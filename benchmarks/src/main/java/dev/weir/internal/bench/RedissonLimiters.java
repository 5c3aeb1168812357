package dev.weir.internal.bench;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's {@link RRateLimiter} on one connection, since only a small pool is pipelined. */
final class RedissonLimiters implements Client {
  private final RedissonClient redisson;

  RedissonLimiters(String url) {
    Config config = new Config().setNettyThreads(1).setThreads(1);
    config.setReferenceEnabled(false);
    config
        .useSingleServer()
        .setAddress(url)
        .setConnectionPoolSize(1)
        .setConnectionMinimumIdleSize(1);
    redisson = Redisson.create(config);
  }

  @Override
  public Limiter prepare(Workload workload) {
    List<RRateLimiter> limiters = workload.keys().stream().map(redisson::getRateLimiter).toList();
    CompletableFuture.allOf(
            limiters.stream()
                .map(
                    it ->
                        it.trySetRateAsync(RateType.OVERALL, workload.permits(), workload.period()))
                .map(set -> set.toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new))
        .join();
    return key -> Outcome.of(limiters.get(key).tryAcquire());
  }

  @Override
  public void close() {
    redisson.shutdown(0, 2, TimeUnit.SECONDS);
  }
}
