package dev.weir.internal.store.algorithm;

import java.util.Arrays;

/** The older entries of a {@link RollingWindow}: a time and an amount each, the oldest first. */
final class Entries {
  /** Stands in until a window has an older entry. It is never changed. */
  static final Entries NONE = new Entries();

  private static final int OWN_BYTES = 48;

  private long[] cells = {};
  private int size;
  private long sum;
  private int bytesTaken;

  int size() {
    return size;
  }

  long sum() {
    return sum;
  }

  long time(int entry) {
    return cells[2 * entry];
  }

  long amount(int entry) {
    return cells[2 * entry + 1];
  }

  /** The number of entries up to and including some time. */
  int countUntil(long time) {
    int count = 0;
    while (count < size && time(count) <= time) {
      count++;
    }
    return count;
  }

  void add(long time, long amount) {
    if (2 * size == cells.length) {
      cells = Arrays.copyOf(cells, 2 * (size + Math.max(2, Math.min(size, 8))));
    }
    cells[2 * size] = time;
    cells[2 * size++ + 1] = amount;
    sum += amount;
  }

  void lower(int entry, long by) {
    cells[2 * entry + 1] -= by;
    sum -= by;
  }

  /** Removes the entries from one up to but not including another, and gives their sum. */
  long remove(int from, int until) {
    if (from == until) {
      return 0;
    }
    long removed = 0;
    for (int entry = from; entry < until; entry++) {
      removed += amount(entry);
    }
    System.arraycopy(cells, 2 * until, cells, 2 * from, 2 * (size - until));
    size -= until - from;
    sum -= removed;
    return removed;
  }

  /** As {@link LimiterState#takeGrowth}. */
  int takeGrowth() {
    int growth = cells.length == 0 ? 0 : OWN_BYTES + Long.BYTES * cells.length - bytesTaken;
    if (growth != 0) {
      bytesTaken += growth;
    }
    return growth;
  }

  int growthTaken() {
    return bytesTaken;
  }
}
