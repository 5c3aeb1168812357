package dev.weir;

import dev.weir.internal.store.Leasing;
import dev.weir.internal.store.LimitOptions;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Calendar;
import dev.weir.internal.store.algorithm.Rate;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * So many permits in a period, and the way to count them. It is immutable, and safe for any number
 * of threads.
 *
 * <p>Permits run from 1 to 10^12, and periods from a millisecond to 366 days. Every factory throws
 * {@link IllegalArgumentException} for anything else. Limits with the same settings are equal.
 */
public final class Limit {
  final Rate rate;

  final LimitOptions options;

  private Limit(Rate rate) {
    this(rate, LimitOptions.DEFAULT);
  }

  private Limit(Rate rate, LimitOptions options) {
    this.rate = rate;
    this.options = options;
  }

  /**
   * Admits no more than the limit in any period, in bounded room. It is the usual choice. Up to 64
   * permits it is exact; above that, a permit comes back at most a 64th of the period late.
   */
  public static Limit rollingWindow(long permits, Duration period) {
    return new Limit(Rate.of(Algorithm.ROLLING_WINDOW, permits, period));
  }

  /**
   * Counts in a window that opens with a key's first request. It is the cheapest, but up to twice
   * the limit can pass in a short time around a window's end.
   */
  public static Limit fixedWindow(long permits, Duration period) {
    return new Limit(Rate.of(Algorithm.FIXED_WINDOW, permits, period));
  }

  /**
   * Counts the current window plus a fading share of the previous one. It is smooth, and as small
   * as the fixed window. At worst nearly twice the limit passes in one period.
   */
  public static Limit weightedWindow(long permits, Duration period) {
    return new Limit(Rate.of(Algorithm.WEIGHTED_WINDOW, permits, period));
  }

  /**
   * Admits no more than the limit in any period, exactly. It keeps an entry for every millisecond
   * with a charge, so its room grows with the limit.
   */
  public static Limit slidingWindow(long permits, Duration period) {
    return new Limit(Rate.of(Algorithm.SLIDING_WINDOW, permits, period));
  }

  /**
   * Admits up to {@code burst} at once, and then as tokens come back: evenly, so many in a period.
   */
  public static Limit tokenBucket(long permits, Duration period, long burst) {
    return new Limit(Rate.tokenBucket(permits, period, burst));
  }

  /**
   * Lets callers through at an even pace, so many in a period. Up to {@code burst} wait their turn
   * inside {@code tryAcquire}, each for at most {@code maxWait}, which is up to an hour; others are
   * refused at once.
   */
  public static Limit leakyBucket(long permits, Duration period, long burst, Duration maxWait) {
    return new Limit(Rate.leakyBucket(permits, period, burst, maxWait));
  }

  /**
   * Admits at most {@code max} calls in flight. Each ends with {@link Decision#release}, or 15
   * seconds after its JVM has died.
   */
  public static Limit concurrency(long max) {
    return new Limit(Rate.concurrency(max, Rate.DEFAULT_EXPIRY));
  }

  /** Counts from midnight to midnight in a time zone. */
  public static Limit calendarDay(long permits, ZoneId zone) {
    return calendar(permits, Calendar.Unit.DAY, zone);
  }

  /** Counts from one Monday to the next, in a time zone. */
  public static Limit calendarWeek(long permits, ZoneId zone) {
    return calendar(permits, Calendar.Unit.WEEK, zone);
  }

  /** Counts from the first of one month to the first of the next, in a time zone. */
  public static Limit calendarMonth(long permits, ZoneId zone) {
    return calendar(permits, Calendar.Unit.MONTH, zone);
  }

  /** The same limit with another outage policy than {@link OnOutage#LOCAL}. */
  public Limit onOutage(OnOutage onOutage) {
    return new Limit(rate, options.with(Objects.requireNonNull(onOutage, "onOutage")));
  }

  /**
   * The same limit, divided equally among at least so many servers while Redis is away. Weir counts
   * the servers by itself, so this is needed only for one that starts during an outage.
   *
   * @throws IllegalArgumentException if the number is not from 1 to a million
   */
  public Limit instances(int instances) {
    if (instances < 1 || instances > LimitOptions.MAX_INSTANCES) {
      throw new IllegalArgumentException(
          "instances must be from 1 to a million, but is " + instances);
    }
    return new Limit(rate, options.withInstances(instances));
  }

  /**
   * The same limit, whose permits each instance takes from Redis in blocks of up to this many and
   * hands out from memory. A block follows the key's traffic, and what is unused of it goes back
   * within a second. The instances never admit too much, but one may refuse while others still hold
   * permits. A sliding window, a leaky bucket and a concurrency limit cannot be leased, which
   * {@link Weir#limiter} checks. Without Redis it changes nothing.
   *
   * @throws IllegalArgumentException if the number is not from 1 to 10^12
   */
  public Limit lease(long permits) {
    return new Limit(rate, options.withLease(Leasing.of(permits)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Limit limit && rate.equals(limit.rate) && options.equals(limit.options);
  }

  @Override
  public int hashCode() {
    return Objects.hash(rate, options);
  }

  @Override
  public String toString() {
    return rate.toString();
  }

  /** The budgets of a limiter. */
  static List<LimitSpec> specs(String name, Limit... limits) {
    List<LimitSpec> usual =
        LimitSpec.of(name, "", Stream.of(limits).map(limit -> limit.rate).toList());
    return IntStream.range(0, limits.length)
        .mapToObj(i -> usual.get(i).under(limits[i].options))
        .toList();
  }

  private static Limit calendar(long permits, Calendar.Unit unit, ZoneId zone) {
    return new Limit(Rate.of(permits, new Calendar(unit, Objects.requireNonNull(zone, "zone"))));
  }
}
