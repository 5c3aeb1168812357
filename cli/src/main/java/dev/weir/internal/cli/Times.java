package dev.weir.internal.cli;

import dev.weir.internal.support.Durations;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as people write them. */
final class Times {
  private static final long MINUTE = 60;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private Times() {}

  /** In two units at most, and rounded up, so that 493,257 s is {@code 5 d 18 h}. */
  static String length(long millis) {
    long exact = Durations.wholeSeconds(millis);
    long step = exact > DAY ? HOUR : exact > HOUR ? MINUTE : 1;
    long seconds = (exact + step - 1) / step * step;
    String text =
        part(seconds / DAY, "d")
            + part(seconds % DAY / HOUR, "h")
            + part(seconds % HOUR / MINUTE, "min")
            + part(seconds % MINUTE, "s");
    return text.isEmpty() ? "0 s" : text.strip();
  }

  /** In UTC and to the second, in a form that {@code --until} takes. */
  static String instant(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String part(long count, String unit) {
    return count == 0 ? "" : count + " " + unit + " ";
  }
}
