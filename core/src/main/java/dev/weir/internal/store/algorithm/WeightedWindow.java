package dev.weir.internal.store.algorithm;

/**
 * Two counts, in windows aligned to the epoch. The previous window's count fades evenly while the
 * current one runs:
 *
 * <pre>used = previous × (1 − elapsed / period) + current</pre>
 *
 * <p>At 60/min with previous 60 and current 12, 12 s in, 48 + 12 are in use. One more fits when the
 * 48 have faded to 47, a second later. With current 60, 50 s in, nothing fades until the window
 * ends, and then a second must pass: 11 s.
 *
 * <p>When the clock steps back to before the window, both counts fade over one period from then.
 * The key's windows follow on from that one, and are aligned again once it has been idle.
 */
final class WeightedWindow extends LimiterState {
  private long start;
  private long previous;
  private long current;

  @Override
  public long used(Rate rate, long now) {
    roll(rate.period(), now);
    long faded = previous == 0 ? 0 : LongMath.mulDiv(previous, now - start, rate.period());
    return previous - faded + current;
  }

  @Override
  public long timeUntil(Rate rate, long target, long now) {
    long period = rate.period();
    long end = start + period;
    return current <= target
        ? end - LongMath.mulDiv(target - current, period, previous) - now
        : end + period - LongMath.mulDiv(target, period, current) - now;
  }

  @Override
  public long timeUntilIdle(Rate rate, long now) {
    return start + (current > 0 ? 2 : 1) * rate.period() - now;
  }

  @Override
  public void charge(Rate rate, long cost, long now) {
    roll(rate.period(), now);
    current += cost;
  }

  /** What it has not seen before counts as current, where it lasts longest. */
  @Override
  public void setUsed(Rate rate, long used, long untilIdle, long now) {
    long fading = used(rate, now) - current;
    current = Math.max(0, used - fading);
    previous = used < fading ? LongMath.mulDiv(previous, used, fading) : previous;
  }

  @Override
  public void refund(Rate rate, long cost, long stamp, long now) {
    if (stamp == start + 2 * rate.period()) {
      current = Math.max(0, current - cost);
    } else if (stamp == start + rate.period()) {
      previous = Math.max(0, previous - cost);
    }
  }

  private void roll(long period, long now) {
    if (now < start) {
      open(now, Math.min(Bounds.MAX_USED, previous + current), period, now);
    } else if (now - start >= period) {
      open(start + period, now - start < 2 * period ? current : 0, period, now);
    }
  }

  private void open(long from, long carried, long period, long now) {
    start = carried > 0 ? from : now - now % period;
    previous = carried;
    current = 0;
  }
}
