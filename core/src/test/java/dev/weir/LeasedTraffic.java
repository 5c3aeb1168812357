package dev.weir;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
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

  private final Map<Integer, AtomicInteger> admitted = new ConcurrentHashMap<>();
  private final AtomicLong calls = new AtomicLong();
  private final List<RateLimiter> leased;
  private final List<RateLimiter> unleased;

  /** Each algorithm has a limiter of its own, since in one limiter either would hide the other. */
  LeasedTraffic(Weir weir) {
    List<Limit> limits =
        List.of(
            Limit.fixedWindow(PERMITS, ofDays(365)), Limit.weightedWindow(PERMITS, ofDays(365)));
    this.leased = limits.stream().map(limit -> weir.limiter("leased", limit.lease(BLOCK))).toList();
    this.unleased = limits.stream().map(limit -> weir.limiter("leased", limit)).toList();
  }

  /** Makes one call. */
  Decision call(boolean async) {
    int key = (int) (calls.getAndIncrement() / CALLS_PER_KEY);
    RateLimiter limiter = leased.get(key % leased.size());
    Decision decision =
        async ? limiter.tryAcquireAsync("key-" + key).join() : limiter.tryAcquire("key-" + key);
    if (decision.allowed() && !decision.degraded()) {
      admitted.computeIfAbsent(key, first -> new AtomicInteger()).incrementAndGet();
    }
    return decision;
  }

  /** Whether a key of each algorithm has been pressed beyond its limit. */
  boolean isUnderWay() {
    return calls.get() > leased.size() * CALLS_PER_KEY;
  }

  /** Fails if a permit was handed out that Redis has not charged. */
  void verify() {
    assertThat(admitted.values()).anyMatch(count -> count.get() > PERMITS / 2);
    admitted.forEach(
        (key, count) ->
            assertThat((long) count.get())
                .as("admitted under %s", key)
                .isLessThanOrEqualTo(
                    PERMITS
                        - Traffic.remaining(unleased.get(key % unleased.size()), "key-" + key)));
  }
}
