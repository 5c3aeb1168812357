package dev.weir.internal.bench;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.weir.Limit;
import dev.weir.Weir;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.local.LocalBucketBuilder;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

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

  /** A bucket for each key, which has the permits in each of the periods. The last is longest. */
  static LoadingCache<String, Bucket> buckets(int permits, Duration... periods) {
    List<Bandwidth> limits =
        Stream.of(periods)
            .map(it -> Bandwidth.builder().capacity(permits).refillGreedy(permits, it).build())
            .toList();
    // Upkeep on the calling thread spares a hand-off to a pool that has no core of its own.
    return Caffeine.newBuilder()
        .maximumSize(MAX_KEYS)
        .expireAfterAccess(periods[periods.length - 1])
        .executor(Runnable::run)
        .build(
            key -> {
              LocalBucketBuilder bucket = Bucket.builder().withMillisecondPrecision();
              limits.forEach(bucket::addLimit);
              return bucket.build();
            });
  }

  private static Function<String, Object> bucket4j() {
    LoadingCache<String, Bucket> buckets = buckets(PERMITS, MINUTE);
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
