package dev.weir.internal.store.algorithm;

/** The units of one key of a stock. As a state, what is in use is what is not in stock. */
public final class Balance extends LimiterState {
  private long units;
  private long expires;

  /** Whether it has been initialised, and has not expired. */
  public boolean exists(long now) {
    return now < expires;
  }

  /** A time, or its own end if that is sooner. */
  public long noLaterThanItsEnd(long time) {
    return Math.min(time, expires);
  }

  /** Starts it anew, to last until a time. */
  public void initialize(long first, long until) {
    units = first;
    expires = until;
  }

  /** The units that are left. */
  public long units(long now) {
    return exists(now) ? units : 0;
  }

  /** Adds units, or takes them if the number is negative. */
  public void add(long more) {
    units += more;
  }

  @Override
  public long used(Rate rate, long now) {
    return rate.permits() - units(now);
  }

  @Override
  public long timeUntil(Rate rate, long target, long now) {
    return Long.MAX_VALUE;
  }

  @Override
  public long timeUntilIdle(Rate rate, long now) {
    return 0;
  }

  @Override
  public void charge(Rate rate, long cost, long now) {
    units -= cost;
  }

  @Override
  public void setUsed(Rate rate, long used, long untilIdle, long now) {
    units = rate.permits() - used;
  }

  @Override
  public void refund(Rate rate, long cost, long stamp, long now) {
    units = Math.min(rate.permits() - 1, units + cost);
  }
}
