package dev.weir.internal.store.algorithm;

/**
 * A log of what was admitted in the last period, one entry for each millisecond with a charge, or
 * for each {@link Rate#resolution}.
 *
 * <p>An entry holds its time and the running total of all charges up to it. Both rise along the
 * log, so every question is a subtraction or a binary search, whatever the cost of a request and
 * however many entries expire at once. Totals may wrap around; only their differences count.
 */
final class SlidingWindow extends LimiterState {
  private static final int TIME = 0;
  private static final int TOTAL = 1;

  /** The milliseconds by which two stores may differ on the time of one charge. */
  private static final long MAX_LATENCY = 100;

  /** A ring of (time, total) pairs, whose length is a power of two. */
  private long[] ring = new long[2];

  private int head;
  private int size;

  /** The running total before the oldest entry. */
  private long expired;

  private int growthTaken;

  @Override
  public long used(Rate rate, long now) {
    if (size > 0 && ring[slot(size - 1, TIME)] > now) {
      mergeFrom(now);
    }
    expire(now - rate.period());
    return total() - expired;
  }

  @Override
  public long timeUntil(Rate rate, long target, long now) {
    long freeing = total() - target;
    int lastToGo = ring[slot(0, TOTAL)] - freeing >= 0 ? 0 : firstAtLeast(TOTAL, freeing);
    return ring[slot(lastToGo, TIME)] + rate.period() - now;
  }

  @Override
  public long timeUntilIdle(Rate rate, long now) {
    return ring[slot(size - 1, TIME)] + rate.period() - now;
  }

  @Override
  public void charge(Rate rate, long cost, long now) {
    long total = total();
    if (size == 0 || now - ring[slot(size - 1, TIME)] >= rate.resolution()) {
      if (2 * size == ring.length) {
        resize(2 * size);
      }
      ring[slot(size++, TIME)] = now;
    }
    ring[slot(size - 1, TOTAL)] = total + cost;
  }

  /**
   * More goes to the newest entry, and less comes off the oldest ones. If the other store has a
   * newer entry than any here, there is no telling how much of the total is new, so all of it is.
   */
  @Override
  public void setUsed(Rate rate, long used, long untilIdle, long now) {
    long newest = Math.min(now, now + untilIdle - rate.period());
    if (size > 0 && newest - ring[slot(size - 1, TIME)] > rate.resolution() + MAX_LATENCY) {
      expire(newest);
    }
    long more = used - (total() - expired);
    if (more > 0) {
      charge(rate, more, newest);
    } else if (more < 0) {
      expired -= more;
      int gone = firstAtLeast(TOTAL, expired + 1);
      head = slot(gone, TIME);
      size -= gone;
    }
  }

  @Override
  public void refund(Rate rate, long cost, long stamp, long now) {
    long time = stamp - rate.period();
    int charged = firstAtLeast(TIME, time);
    if (charged == size || ring[slot(charged, TIME)] != time) {
      return;
    }
    long held =
        ring[slot(charged, TOTAL)] - (charged == 0 ? expired : ring[slot(charged - 1, TOTAL)]);
    int emptied = cost >= held ? 1 : 0;
    size -= emptied;
    for (int i = charged; i < size; i++) {
      ring[slot(i, TIME)] = ring[slot(i + emptied, TIME)];
      ring[slot(i, TOTAL)] = ring[slot(i + emptied, TOTAL)] - Math.min(cost, held);
    }
  }

  @Override
  public int takeGrowth() {
    int growth = Long.BYTES * (ring.length - 2) - growthTaken;
    growthTaken += growth;
    return growth;
  }

  @Override
  public int growthTaken() {
    return growthTaken;
  }

  /** The clock has stepped back. What seems to lie in the future counts as charged now. */
  private void mergeFrom(long now) {
    long total = total();
    size = firstAtLeast(TIME, now) + 1;
    ring[slot(size - 1, TIME)] = now;
    ring[slot(size - 1, TOTAL)] = total;
  }

  private void expire(long cutoff) {
    if (size == 0 || ring[slot(0, TIME)] > cutoff) {
      return;
    }
    int gone = firstAtLeast(TIME, cutoff + 1);
    expired = ring[slot(gone - 1, TOTAL)];
    head = slot(gone, TIME);
    size -= gone;
    if (ring.length > 16 * (size + 1)) {
      resize(2 * Integer.highestOneBit(size + 1));
    }
  }

  private long total() {
    return size == 0 ? expired : ring[slot(size - 1, TOTAL)];
  }

  /** The first entry whose field has reached the value, or {@code size} if none has. */
  private int firstAtLeast(int field, long value) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ring[slot(middle, field)] - value >= 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private int slot(int entry, int field) {
    return (head + 2 * entry + field) & (ring.length - 1);
  }

  private void resize(int entries) {
    long[] resized = new long[2 * entries];
    for (int i = 0; i < 2 * size; i++) {
      resized[i] = ring[slot(0, i)];
    }
    ring = resized;
    head = 0;
  }
}
