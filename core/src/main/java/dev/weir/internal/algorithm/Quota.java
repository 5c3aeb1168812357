package dev.weir.internal.algorithm;

import dev.weir.internal.text.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * So many permits in so many milliseconds, counted by one algorithm.
 *
 * @param calendar for a fixed window that ends with the day or month, whenever it opened
 */
public record Quota(Algorithm algorithm, long permits, long period, @Nullable Calendar calendar) {
  /** Makes one that knows no calendar. */
  public Quota(Algorithm algorithm, long permits, long period) {
    this(algorithm, permits, period, null);
  }

  /** Checks the numbers against {@link Bounds}. */
  public static Quota of(Algorithm algorithm, long permits, Duration period) {
    return new Quota(algorithm, Bounds.count("permits", permits), Bounds.millis("period", period));
  }

  /** So many permits in each day or month. */
  public static Quota of(long permits, Calendar calendar) {
    return new Quota(
        Algorithm.FIXED_WINDOW,
        Bounds.count("permits", permits),
        calendar.length().toMillis(),
        calendar);
  }

  /** Quotas of one shape can read each other's tallies, so a changed limit keeps its usage. */
  public String shape() {
    return algorithm + ":" + (calendar == null ? period : calendar);
  }

  /** What is left of the window that was just charged, given the time until the key is idle. */
  public long timeLeftInWindow(long untilIdle) {
    return algorithm == Algorithm.WEIGHTED_WINDOW ? untilIdle - period : untilIdle;
  }

  @Override
  public String toString() {
    return calendar == null
        ? permits + "/" + Durations.formatPeriod(period) + " " + algorithm
        : permits + "/" + calendar;
  }
}
