package dev.weir.internal.store.algorithm;

import java.util.Objects;

/**
 * A level that charges raise and that falls evenly. For a token bucket it is the tokens missing,
 * and for a leaky bucket the queue.
 *
 * <p>At the time {@code at} the level was {@code whole − part / period}. Keeping the part exactly
 * is what keeps 3/s at 334, 333 and 333 ms for ever, where rounding each step would drift.
 *
 * <p>The level falls at the rate of whoever asks, so asking must not change it. It is gone at the
 * latest when the rate of its last charge has drained it, which is when its key in Redis expires.
 */
final class Bucket extends Tally {
  /** Redis keeps a key through the last millisecond of its TTL, and has no TTL of zero. */
  private static final long MIN_LIFETIME = 2;

  private long at;
  private long whole;
  private long part;
  private long expires;

  @Override
  public long used(Quota quota, long now) {
    if (now < at) {
      expires -= at - now;
      at = now;
    }
    if (now >= expires) {
      return 0;
    }
    return now == at
        ? whole
        : Math.max(0, whole - Exact.mulAddDiv(rate(quota), now - at, part, quota.period()));
  }

  @Override
  public long usedAsCharged(Quota quota, long now) {
    return now >= expires ? 0 : whole - Exact.mulDiv(whole, Math.max(0, now - at), expires - at);
  }

  @Override
  public long timeUntil(Quota quota, long target, long now) {
    return Math.min(whenDownTo(quota, target), expires) - now;
  }

  @Override
  public long timeUntilIdle(Quota quota, long now) {
    return timeUntil(quota, 0, now);
  }

  @Override
  public long timeUntilWithinMaxWait(Quota quota, long now) {
    long maxWait = Objects.requireNonNull(quota.flow()).maxWait();
    return Math.min(whenDownTo(quota, 0) - maxWait, expires) - now;
  }

  /** A late charge to a bucket that has been lowered adds its own time to the wait, and no more. */
  @Override
  public void charge(Quota quota, long cost, long now) {
    drain(quota, now);
    expires = whole > quota.permits() ? expires + timeToFall(quota, cost, 0) : Long.MAX_VALUE;
    whole += cost;
    expireWhenIdle(quota, now);
  }

  @Override
  public void setUsed(Quota quota, long used, long untilIdle, long now) {
    drain(quota, now);
    whole = used;
    part = used == 0 ? 0 : part;
    expires = now + untilIdle;
  }

  /**
   * What has drained since the charge is not given back again. A place in a queue is given back
   * only if it is the last, or two callers would share a turn.
   */
  @Override
  public void refund(Quota quota, long cost, long stamp, long now) {
    boolean paces = Objects.requireNonNull(quota.flow()).paces();
    if (now < stamp && (!paces || whenDownTo(quota, 0) == stamp)) {
      drain(quota, now);
      whole = Math.max(0, whole - undrained(quota, cost, stamp - now));
      if (whole == 0) {
        expires = now;
      } else {
        expireWhenIdle(quota, now);
      }
    }
  }

  /** Moves {@code at} to now. */
  private void drain(Quota quota, long now) {
    long left = used(quota, now);
    // The remainder is small, so it is right even where both products wrap around.
    part = left == 0 ? 0 : part + rate(quota) * (now - at) - (whole - left) * quota.period();
    whole = left;
    at = now;
  }

  private void expireWhenIdle(Quota quota, long now) {
    expires = now + Math.max(MIN_LIFETIME, timeUntilIdle(quota, now));
  }

  private long whenDownTo(Quota quota, long target) {
    return at + timeToFall(quota, whole - target, part);
  }

  /** How much of a charge is left, rounded up, if it is gone in so many milliseconds. */
  private static long undrained(Quota quota, long cost, long millis) {
    return Math.min(cost, Exact.mulAddDiv(rate(quota), millis, quota.period() - 1, quota.period()));
  }

  /** {@code (permits × period − part) / rate}, rounded up. */
  private static long timeToFall(Quota quota, long permits, long part) {
    long rate = rate(quota);
    return Math.min(
        Bounds.LONGEST_DEBT, Exact.mulAddDiv(permits, quota.period(), rate - 1 - part, rate));
  }

  private static long rate(Quota quota) {
    return Objects.requireNonNull(quota.flow()).permits();
  }
}
