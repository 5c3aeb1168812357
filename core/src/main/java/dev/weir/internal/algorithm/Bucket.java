package dev.weir.internal.algorithm;

import java.util.Objects;

/**
 * A level that charges raise and that falls evenly. For a token bucket it is the tokens missing,
 * and for a leaky bucket the queue.
 *
 * <p>The level is {@code whole − part / period}. Keeping the part exactly is what keeps 3/s at 334,
 * 333 and 333 ms for ever, where rounding each step would drift.
 */
final class Bucket extends Tally {
  private long at;
  private long whole;
  private long part;

  @Override
  public long used(Quota quota, long now) {
    long elapsed = now - at;
    if (whole > 0 && elapsed > 0) {
      long rate = rate(quota);
      if (elapsed >= timeToFall(quota, whole)) {
        whole = 0;
        part = 0;
      } else {
        long fallen = Exact.mulDiv(rate, elapsed, quota.period());
        // The remainder is small, so it is right even where both products wrap around.
        part += rate * elapsed - fallen * quota.period();
        whole -= fallen + part / quota.period();
        part %= quota.period();
      }
      at = now;
    }
    return whole;
  }

  @Override
  public long timeUntil(Quota quota, long target, long now) {
    return at - now + timeToFall(quota, whole - target);
  }

  @Override
  public long timeUntilIdle(Quota quota, long now) {
    return timeUntil(quota, 0, now);
  }

  @Override
  public void charge(Quota quota, long cost, long now) {
    if (used(quota, now) == 0) {
      at = now;
    }
    whole += cost;
  }

  /**
   * What has drained since the charge is not given back again. A place in a queue is given back
   * only if it is the last, or two callers would share a turn.
   */
  @Override
  public void refund(Quota quota, long cost, long stamp, long now) {
    boolean paces = Objects.requireNonNull(quota.flow()).paces();
    if (now < stamp && (!paces || now + timeUntilIdle(quota, now) == stamp)) {
      whole = Math.max(0, whole - undrained(quota, cost, stamp - now));
      part = whole == 0 ? 0 : part;
    }
  }

  /** How much of a charge is left, rounded up, if it is gone in so many milliseconds. */
  private static long undrained(Quota quota, long cost, long millis) {
    long rate = rate(quota);
    if ((double) millis * rate / quota.period() >= cost) {
      return cost;
    }
    long left = Exact.mulDiv(rate, millis, quota.period());
    return left * quota.period() == rate * millis ? left : left + 1;
  }

  /** {@code (permits × period − part) / rate}, rounded up. */
  private long timeToFall(Quota quota, long permits) {
    long rate = rate(quota);
    if ((double) permits * quota.period() / rate >= Bounds.LONGEST_DEBT) {
      return Bounds.LONGEST_DEBT;
    }
    long quotient = Exact.mulDiv(permits, quota.period(), rate);
    long remainder = permits * quota.period() - quotient * rate;
    return quotient - Math.floorDiv(part - remainder, rate);
  }

  private static long rate(Quota quota) {
    return Objects.requireNonNull(quota.flow()).permits();
  }
}
