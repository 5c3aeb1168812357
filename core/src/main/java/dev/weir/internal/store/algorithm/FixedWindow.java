package dev.weir.internal.store.algorithm;

/** One count, in a window that opens with the key's first request. */
final class FixedWindow extends Tally {
  private long end;
  private long count;

  @Override
  public long used(Quota quota, long now) {
    if (end - now > quota.maxWindow()) {
      end = endOfWindowOpenedAt(quota, now);
    }
    return usedAsCharged(quota, now);
  }

  @Override
  public long usedAsCharged(Quota quota, long now) {
    return now < end ? count : 0;
  }

  @Override
  public long timeUntil(Quota quota, long target, long now) {
    return end - now;
  }

  @Override
  public long timeUntilIdle(Quota quota, long now) {
    return end - now;
  }

  @Override
  public void charge(Quota quota, long cost, long now) {
    if (usedAsCharged(quota, now) == 0) {
      end = endOfWindowOpenedAt(quota, now);
      count = 0;
    }
    count += cost;
  }

  @Override
  public void setUsed(Quota quota, long used, long untilIdle, long now) {
    count = used;
    end = now + untilIdle;
  }

  @Override
  public void refund(Quota quota, long cost, long stamp, long now) {
    if (end == stamp) {
      count = Math.max(0, count - cost);
    }
  }

  private static long endOfWindowOpenedAt(Quota quota, long now) {
    return quota.calendar() == null ? now + quota.period() : quota.calendar().end(now);
  }
}
