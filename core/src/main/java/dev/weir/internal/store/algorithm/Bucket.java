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
final class Bucket extends LimiterState {
  /** Redis keeps a key through the last millisecond of its TTL, and has no TTL of zero. */
  private static final long MIN_LIFETIME = 2;

  private long at;
  private long whole;
  private long part;
  private long expires;

  @Override
  public long used(Rate rate, long now) {
    if (now < at) {
      expires -= at - now;
      at = now;
    }
    if (now >= expires) {
      return 0;
    }
    return now == at
        ? whole
        : Math.max(0, whole - LongMath.mulAddDiv(perPeriod(rate), now - at, part, rate.period()));
  }

  @Override
  public long usedAsCharged(Rate rate, long now) {
    return now >= expires ? 0 : whole - LongMath.mulDiv(whole, Math.max(0, now - at), expires - at);
  }

  @Override
  public long timeUntil(Rate rate, long target, long now) {
    return Math.min(whenDownTo(rate, target), expires) - now;
  }

  @Override
  public long timeUntilIdle(Rate rate, long now) {
    return timeUntil(rate, 0, now);
  }

  @Override
  public long timeUntilWithinMaxWait(Rate rate, long now) {
    long maxWait = Objects.requireNonNull(rate.refill()).maxWait();
    return Math.min(whenDownTo(rate, 0) - maxWait, expires) - now;
  }

  /** A late charge to a bucket that has been lowered adds its own time to the wait, and no more. */
  @Override
  public void charge(Rate rate, long cost, long now) {
    drain(rate, now);
    expires = whole > rate.permits() ? expires + timeToFall(rate, cost, 0) : Long.MAX_VALUE;
    whole += cost;
    expireWhenIdle(rate, now);
  }

  @Override
  public void setUsed(Rate rate, long used, long untilIdle, long now) {
    drain(rate, now);
    whole = used;
    part = used == 0 ? 0 : part;
    expires = now + untilIdle;
  }

  /**
   * What has drained since the charge is not given back again. A place in a queue is given back
   * only if it is the last, or two callers would share a turn.
   */
  @Override
  public void refund(Rate rate, long cost, long stamp, long now) {
    boolean paces = Objects.requireNonNull(rate.refill()).paces();
    if (now < stamp && (!paces || whenDownTo(rate, 0) == stamp)) {
      drain(rate, now);
      whole = Math.max(0, whole - undrained(rate, cost, stamp - now));
      if (whole == 0) {
        expires = now;
      } else {
        expireWhenIdle(rate, now);
      }
    }
  }

  /** Moves {@code at} to now. */
  private void drain(Rate rate, long now) {
    long left = used(rate, now);
    // The remainder is small, so it is right even where both products wrap around.
    part = left == 0 ? 0 : part + perPeriod(rate) * (now - at) - (whole - left) * rate.period();
    whole = left;
    at = now;
  }

  private void expireWhenIdle(Rate rate, long now) {
    expires = now + Math.max(MIN_LIFETIME, timeUntilIdle(rate, now));
  }

  private long whenDownTo(Rate rate, long target) {
    return at + timeToFall(rate, whole - target, part);
  }

  /** How much of a charge is left, rounded up, if it is gone in so many milliseconds. */
  private static long undrained(Rate rate, long cost, long millis) {
    return Math.min(
        cost, LongMath.mulAddDiv(perPeriod(rate), millis, rate.period() - 1, rate.period()));
  }

  /** {@code (permits × period − part) / rate}, rounded up. */
  private static long timeToFall(Rate rate, long permits, long part) {
    long perPeriod = perPeriod(rate);
    return Math.min(
        Bounds.MAX_DEBT,
        LongMath.mulAddDiv(permits, rate.period(), perPeriod - 1 - part, perPeriod));
  }

  private static long perPeriod(Rate rate) {
    return Objects.requireNonNull(rate.refill()).permits();
  }
}
