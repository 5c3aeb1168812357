package dev.weir.internal.store.algorithm;

import java.util.Arrays;

/**
 * A short log of what was admitted in the last period. An entry is a time and an amount, and counts
 * for one period from that time.
 *
 * <p>The period is cut into 64 slices. Above 64 permits, the charges of one slice share an entry,
 * which has the time of the latest. So no permit comes back early, and none comes back more than a
 * slice late. At 1000/h, charges at 0 s and at 50 s both come back at 3,650 s. A smaller limit has
 * an entry for each charge, until charges that were made without asking have filled the log.
 *
 * <p>The newest entry is not in the array, so that a key with one entry needs none.
 */
final class RollingWindow extends LimiterState {
  private static final long[] NONE = {};

  /** The milliseconds by which two stores may differ on the time of one charge. */
  private static final long MAX_LATENCY = 100;

  /** The sum of all amounts. The newest entry has what the older ones leave of it. */
  private long used;

  private long latest;

  /** The time and the amount of each older entry, with the oldest first. */
  private long[] older = NONE;

  /** How much of that array is in use. The log never has more than 130 entries. */
  private short length;

  private short growthTaken;

  @Override
  public long used(Rate rate, long now) {
    if (latest > now) {
      stepBackTo(now);
    }
    expire(now - rate.period());
    return used;
  }

  @Override
  public long timeUntil(Rate rate, long target, long now) {
    long left = used;
    for (int i = 0; i < length; i += 2) {
      left -= older[i + 1];
      if (left <= target) {
        return older[i] + rate.period() - now;
      }
    }
    return timeUntilIdle(rate, now);
  }

  @Override
  public long timeUntilIdle(Rate rate, long now) {
    return latest + rate.period() - now;
  }

  @Override
  public void charge(Rate rate, long cost, long now) {
    if (used > 0 && !shareAnEntry(rate, latest, now)) {
      if (length == older.length) {
        older = Arrays.copyOf(older, length + Math.max(4, Math.min(length, 16)));
      }
      older[length + 1] = used - sumOfOlder();
      older[length] = latest;
      length += 2;
    }
    latest = now;
    used += cost;
  }

  /**
   * More goes to the newest entry, and less comes off the oldest ones. If the other store has a
   * newer entry than any here, there is no telling how much of the total is new, so all of it is.
   */
  @Override
  public void setUsed(Rate rate, long wanted, long untilIdle, long now) {
    long newest = Math.min(now, now + untilIdle - rate.period());
    if (newest - latest > MAX_LATENCY && !shareAnEntry(rate, latest, newest)) {
      expire(newest);
    }
    if (wanted > used) {
      charge(rate, wanted - used, used == 0 ? newest : Math.max(latest, newest));
    }
    while (wanted < used) {
      takeFrom(0, used - wanted);
    }
  }

  @Override
  public void refund(Rate rate, long cost, long stamp, long now) {
    long charged = stamp - rate.period();
    int entry = firstAfter(charged - 1);
    long time = entry < length ? older[entry] : latest;
    if (time >= charged && shareAnEntry(rate, charged, time)) {
      takeFrom(entry, cost);
    }
  }

  @Override
  public int takeGrowth() {
    int growth = (older.length == 0 ? 0 : Long.BYTES * (older.length + 2)) - growthTaken;
    growthTaken += (short) growth;
    return growth;
  }

  @Override
  public int growthTaken() {
    return growthTaken;
  }

  private boolean shareAnEntry(Rate rate, long earlier, long later) {
    boolean bySlice = rate.permits() > Rate.SLICES || length / 2 + 1 >= Rate.SLICES;
    return earlier == later || (bySlice && later - earlier <= later % rate.slice());
  }

  /** Lowers the amount of an entry, and drops it if nothing is left. */
  private void takeFrom(int entry, long most) {
    long amount = entry < length ? older[entry + 1] : used - sumOfOlder();
    used -= Math.min(most, amount);
    if (entry == length) {
      if (most >= amount && length > 0) {
        length -= 2;
        latest = older[length];
      }
    } else if (most >= amount) {
      remove(entry, 2);
    } else {
      older[entry + 1] -= most;
    }
  }

  /** What seems to lie in the future counts as charged now. */
  private void stepBackTo(long now) {
    length = (short) firstAfter(now - 1);
    latest = now;
  }

  private void expire(long cutoff) {
    if (latest <= cutoff) {
      used = 0;
      length = 0;
      older = NONE;
    } else if (length > 0 && older[0] <= cutoff) {
      int gone = firstAfter(cutoff);
      for (int i = 0; i < gone; i += 2) {
        used -= older[i + 1];
      }
      remove(0, gone);
    }
  }

  private void remove(int from, int count) {
    length -= (short) count;
    System.arraycopy(older, from + count, older, from, length - from);
  }

  /** Where the first older entry after some time stands, or {@code length} if there is none. */
  private int firstAfter(long time) {
    int entry = 0;
    while (entry < length && older[entry] <= time) {
      entry += 2;
    }
    return entry;
  }

  private long sumOfOlder() {
    long sum = 0;
    for (int i = 0; i < length; i += 2) {
      sum += older[i + 1];
    }
    return sum;
  }
}
