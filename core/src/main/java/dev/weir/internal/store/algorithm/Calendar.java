package dev.weir.internal.store.algorithm;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The days or the months of a time zone. */
public record Calendar(boolean monthly, ZoneId zone) {
  /** Gives UTC one name, since the name is part of what usage is filed under. */
  public Calendar {
    zone = zone.normalized().equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : zone;
  }

  /** When the day or month ends that an instant lies in. Both are epoch milliseconds. */
  public long end(long instant) {
    LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(instant), zone);
    LocalDate next = monthly ? day.withDayOfMonth(1).plusMonths(1) : day.plusDays(1);
    return next.atStartOfDay(zone).toInstant().toEpochMilli();
  }

  /** About how long one lasts. */
  Duration length() {
    return Duration.ofDays(monthly ? 30 : 1);
  }

  @Override
  public String toString() {
    return (monthly ? "month" : "day") + "@" + zone;
  }
}
