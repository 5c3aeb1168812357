package dev.weir;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The part of {@link Traffic} that runs on leases and cached refusals. Its callers share one key,
 * press on it beyond its limit, and then move to the next, so a fault meets blocks on their way.
 */
final class LeasedTraffic {
  private static final int PERMITS = 200;
  private static final int BLOCK = 10;
  private static final int CALLS_PER_KEY = 250;

  private final Map<String, AtomicInteger> admitted = new ConcurrentHashMap<>();
  private final AtomicLong calls = new AtomicLong();
  private final RateLimiter leased;
  private final RateLimiter unleased;

  LeasedTraffic(Weir weir) {
    Limit fixed = Limit.fixedWindow(PERMITS, ofDays(365));
    Limit weighted = Limit.weightedWindow(PERMITS, ofDays(365));
    this.leased = weir.limiter("leased", fixed.lease(BLOCK), weighted.lease(BLOCK));
    this.unleased = weir.limiter("leased", fixed, weighted);
  }

  /** Makes one call. */
  Decision call(boolean async) {
    String key = "key-" + calls.getAndIncrement() / CALLS_PER_KEY;
    Decision decision = async ? leased.tryAcquireAsync(key).join() : leased.tryAcquire(key);
    if (decision.allowed() && !decision.degraded()) {
      admitted.computeIfAbsent(key, first -> new AtomicInteger()).incrementAndGet();
    }
    return decision;
  }

  /** Whether some key has been pressed beyond its limit. */
  boolean isUnderWay() {
    return calls.get() > CALLS_PER_KEY;
  }

  /** Fails if a permit was handed out that Redis has not charged. */
  void verify() {
    assertThat(admitted.values()).anyMatch(count -> count.get() > PERMITS / 2);
    admitted.forEach(
        (key, count) ->
            assertThat((long) count.get())
                .as("admitted under %s", key)
                .isLessThanOrEqualTo(PERMITS - Traffic.remaining(unleased, key)));
  }
}
