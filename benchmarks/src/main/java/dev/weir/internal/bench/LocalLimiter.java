package dev.weir.internal.bench;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.weir.Limit;
import dev.weir.Weir;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import java.time.Duration;
import java.util.function.Function;

/** A limiter in memory, with a limit that is never reached. */
public enum LocalLimiter {
  ROLLING("Weir, rolling window (default)"),
  BUCKET4J("Bucket4j in bounded Caffeine"),
  RESILIENCE4J("resilience4j's registry"),
  WEIGHTED("Weir, weighted window"),
  FIXED("Weir, fixed window"),
  SLIDING("Weir, sliding window of a second");

  static final int PERMITS = 1_000_000_000;
  private static final int MAX_KEYS = 1_000_000;
  private static final Duration MINUTE = Duration.ofMinutes(1);

  final String title;

  LocalLimiter(String title) {
    this.title = title;
  }

  /** Gives each key's answer as the library does, so that what it allocates is counted. */
  Function<String, Object> open(Weir weir) {
    return switch (this) {
      case ROLLING -> weir.limiter("api", Limit.rollingWindow(PERMITS, MINUTE))::tryAcquire;
      case WEIGHTED -> weir.limiter("api", Limit.weightedWindow(PERMITS, MINUTE))::tryAcquire;
      case FIXED -> weir.limiter("api", Limit.fixedWindow(PERMITS, MINUTE))::tryAcquire;
      // A minute's log at this rate would not fit in the heap.
      case SLIDING ->
          weir.limiter("api", Limit.slidingWindow(PERMITS, Duration.ofSeconds(1)))::tryAcquire;
      case BUCKET4J -> bucket4j();
      case RESILIENCE4J -> resilience4j();
    };
  }

  private static Function<String, Object> bucket4j() {
    Bandwidth limit = Bandwidth.builder().capacity(PERMITS).refillGreedy(PERMITS, MINUTE).build();
    // Upkeep on the calling thread spares a hand-off to a pool that has no core of its own.
    LoadingCache<String, Bucket> buckets =
        Caffeine.newBuilder()
            .maximumSize(MAX_KEYS)
            .expireAfterAccess(MINUTE)
            .executor(Runnable::run)
            .build(key -> Bucket.builder().addLimit(limit).withMillisecondPrecision().build());
    return key -> buckets.get(key).tryConsume(1);
  }

  private static Function<String, Object> resilience4j() {
    RateLimiterConfig limit =
        RateLimiterConfig.custom()
            .limitForPeriod(PERMITS)
            .limitRefreshPeriod(MINUTE)
            .timeoutDuration(Duration.ZERO)
            .build();
    RateLimiterRegistry registry = RateLimiterRegistry.of(limit);
    return key -> registry.rateLimiter(key, limit).acquirePermission();
  }
}
