package dev.weir;

import dev.weir.internal.algorithm.Algorithm;
import dev.weir.internal.algorithm.Calendar;
import dev.weir.internal.algorithm.Quota;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * So many permits in a period, and the way to count them. It is immutable.
 *
 * <p>Permits run from 1 to 10^12, and periods from a millisecond to 366 days. Every factory throws
 * {@link IllegalArgumentException} for anything else.
 */
public final class Limit {
  final Quota quota;

  private Limit(Quota quota) {
    this.quota = quota;
  }

  /**
   * Counts in a window that opens with a key's first request. It is the cheapest, but up to twice
   * the limit can pass in a short time around a window's end.
   */
  public static Limit fixedWindow(long permits, Duration period) {
    return new Limit(Quota.of(Algorithm.FIXED_WINDOW, permits, period));
  }

  /**
   * Counts the current window plus a fading share of the previous one. It is the usual choice:
   * smooth, and as small as the fixed window. At worst nearly twice the limit passes in one period.
   */
  public static Limit weightedWindow(long permits, Duration period) {
    return new Limit(Quota.of(Algorithm.WEIGHTED_WINDOW, permits, period));
  }

  /**
   * Admits no more than the limit in any period, exactly. It keeps an entry for every millisecond
   * with a charge, so it suits small limits that matter, such as logins.
   */
  public static Limit slidingWindow(long permits, Duration period) {
    return new Limit(Quota.of(Algorithm.SLIDING_WINDOW, permits, period));
  }

  /** Counts from midnight to midnight in a time zone. */
  public static Limit calendarDay(long permits, ZoneId zone) {
    return new Limit(Quota.of(permits, new Calendar(false, Objects.requireNonNull(zone, "zone"))));
  }

  /** Counts from the first of one month to the first of the next, in a time zone. */
  public static Limit calendarMonth(long permits, ZoneId zone) {
    return new Limit(Quota.of(permits, new Calendar(true, Objects.requireNonNull(zone, "zone"))));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Limit limit && quota.equals(limit.quota);
  }

  @Override
  public int hashCode() {
    return quota.hashCode();
  }

  @Override
  public String toString() {
    return quota.toString();
  }
}
