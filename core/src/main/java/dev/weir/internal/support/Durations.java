package dev.weir.internal.support;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them: {@code 250ms}, {@code 15m}, {@code 2 hours}. */
public final class Durations {
  private record Unit(long millis, List<String> names) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit(86_400_000, List.of("d", "day", "days")),
          new Unit(3_600_000, List.of("h", "hr", "hrs", "hour", "hours")),
          new Unit(60_000, List.of("min", "m", "mins", "minute", "minutes")),
          new Unit(1_000, List.of("s", "sec", "secs", "second", "seconds")),
          new Unit(1, List.of("ms", "millis", "millisecond", "milliseconds")));

  private static final Pattern FORM = Pattern.compile("(\\P{L}*+)(\\p{L}++)");

  private Durations() {}

  /** Reads a number and a unit. A unit alone means one of it. */
  public static Duration parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Quoting.quote(text) + " is not a time; write a number and ms, s, min, h or d, as in 30s");
    }
    if (parts.group(1).matches("\\d*[.,]\\d{1,2} *")) {
      throw new IllegalArgumentException(
          Quoting.quote(text) + " has a fraction; use a smaller unit, as in 90s for 1.5min");
    }
    long number = parts.group(1).isEmpty() ? 1 : Counts.parse(parts.group(1));
    try {
      return Duration.ofMillis(Math.multiplyExact(number, unit(parts.group(2)).millis()));
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(Quoting.quote(text) + " is longer than a year", e);
    }
  }

  /** The shortest exact form: {@code 90s}, {@code 1min}. */
  public static String format(long millis) {
    Unit unit = UNITS.stream().filter(u -> millis % u.millis() == 0).findFirst().orElseThrow();
    return millis / unit.millis() + unit.names().get(0);
  }

  /** For a message about any length of time, however odd: {@code 0s}, {@code -5min}. */
  public static String describe(Duration time) {
    if (time.isZero()) {
      return "0s";
    }
    boolean fitsMillis =
        time.toNanosPart() % 1_000_000 == 0 && time.toDays() == (int) time.toDays();
    return fitsMillis ? format(time.toMillis()) : time.toString();
  }

  /** Rounds up, so that a client which waits that long is not early. */
  public static long wholeSeconds(long millis) {
    return (millis + 999) / 1000;
  }

  /** The form after the slash of a rate: {@code 90s}, {@code min}. */
  public static String formatPeriod(long millis) {
    return format(millis).replaceFirst("^1(?=\\D)", "");
  }

  private static Unit unit(String name) {
    if (name.equals("M")) {
      throw new IllegalArgumentException("\"M\" could be minutes or months; spell the unit out");
    }
    for (Unit unit : UNITS) {
      if (unit.names().contains(name.toLowerCase(Locale.ROOT))) {
        return unit;
      }
    }
    throw new IllegalArgumentException(
        "unknown unit of time " + Quoting.quote(name) + "; use ms, s, min, h or d");
  }
}
