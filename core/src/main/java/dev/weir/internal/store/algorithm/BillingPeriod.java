package dev.weir.internal.store.algorithm;

import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;

/**
 * A customer's month, which ends on a billing day. A period keeps its end whatever becomes of the
 * day, and the next lasts a month at least, so no change of the day brings a new quota sooner.
 *
 * @param day from 1 to 31; a month that is too short for it renews on its last day
 * @param end when the period ends that was last known to be in progress, in epoch milliseconds
 * @param confirmed whether all servers agree on it, so that a window which ends otherwise is wrong
 */
public record BillingPeriod(int day, long end, boolean confirmed) {
  /** That of a customer of whom nothing is known. */
  public static final BillingPeriod UNKNOWN = startingWith(1);

  /** That of a customer who has had no other day. */
  public static BillingPeriod startingWith(int day) {
    return new BillingPeriod(day, 0, false);
  }

  /** When the period ends that an instant lies in, which is this one or a later one. */
  public long endAfter(long instant, ZoneId zone) {
    if (instant < end) {
      return end;
    }
    LocalDate monthLater = Calendar.date(end, zone).plusMonths(1);
    LocalDate tomorrow = Calendar.date(instant, zone).plusDays(1);
    LocalDate earliest = tomorrow.isAfter(monthLater) ? tomorrow : monthLater;
    YearMonth month = YearMonth.from(earliest);
    return Calendar.start(
        renewalIn(renewalIn(month).isBefore(earliest) ? month.plusMonths(1) : month), zone);
  }

  private LocalDate renewalIn(YearMonth month) {
    return month.atDay(Math.min(day, month.lengthOfMonth()));
  }
}
