package dev.weir.internal.store.algorithm;

import dev.weir.internal.support.Durations;
import java.time.Duration;

/** The numbers that a limit may have. Within them all arithmetic is exact, in Java and in Lua. */
public final class Bounds {
  /** The most permits of a limit, and the highest cost of a request. */
  public static final long MAX_COUNT = 1_000_000_000_000L;

  /** The most that a key can owe, after charges that were made without asking. */
  public static final long MAX_USED = 2 * MAX_COUNT;

  /** The longest wait that a bucket reports, in milliseconds: over a century. */
  static final long MAX_DEBT = 1L << 42;

  private static final Duration MIN_TIME = Duration.ofMillis(1);
  private static final Duration MAX_TIME = Duration.ofDays(366);

  private Bounds() {}

  /** Checks a count of permits. */
  public static long count(String what, long value) {
    if (value < 1 || value > MAX_COUNT) {
      throw new IllegalArgumentException(
          what + " must be from 1 to 1,000,000,000,000, but is " + value);
    }
    return value;
  }

  /** Checks a length of time, and gives it in milliseconds. */
  public static long millis(String what, Duration value) {
    if (value.compareTo(MIN_TIME) < 0 || value.compareTo(MAX_TIME) > 0) {
      throw new IllegalArgumentException(
          what + " must be from 1 ms to a year (366 days), but is " + Durations.describe(value));
    }
    if (value.toNanos() % 1_000_000 != 0) {
      throw new IllegalArgumentException(
          what + " must be whole milliseconds, but is " + Durations.describe(value));
    }
    return value.toMillis();
  }

  /** Checks what some work has turned out to cost, which may be nothing. */
  public static long actualCost(long value) {
    if (value < 0 || value > MAX_COUNT) {
      throw new IllegalArgumentException(
          "the actual cost must be from 0 to 1,000,000,000,000, but is " + value);
    }
    return value;
  }
}
