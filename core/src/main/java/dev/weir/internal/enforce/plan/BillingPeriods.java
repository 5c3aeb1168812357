package dev.weir.internal.enforce.plan;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.SharedTexts;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.BillingPeriod;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each customer's billing period where all servers find it, so that a changed billing day
 * cannot cut a period short, whichever server hears of it and whether or not a window is open.
 */
public record BillingPeriods(SharedTexts texts, InstantSource clock) {
  /** Longer than the longest period and the month after it, which is all that it bears on. */
  private static final long LIFETIME = Duration.ofDays(130).toMillis();

  private static final Pattern TEXT = Pattern.compile("([1-9]|[12]\\d|3[01]) (\\d{1,15})");

  /**
   * The period in progress as far as this server knows. It is unconfirmed unless it is the known
   * one.
   */
  BillingPeriod current(@Nullable BillingPeriod known, int day, LimitSpec monthly) {
    BillingPeriod before = known == null ? BillingPeriod.startingWith(day) : known;
    ZoneId zone = Objects.requireNonNull(monthly.rate().calendar()).zone();
    long end = before.endAfter(clock.millis(), zone);
    return day == before.day() && end == before.end() ? before : new BillingPeriod(day, end, false);
  }

  /**
   * The period that all servers agree on, or else this server's own if Redis does not answer. It
   * blocks.
   */
  BillingPeriod confirm(BillingPeriod own, String value, LimitSpec monthly) {
    try {
      String agreed =
          texts.update(
              monthly.id() + ":period",
              Keys.of(value),
              write(own),
              LIFETIME,
              held -> write(current(read(held).orElse(own), own.day(), monthly)));
      return read(agreed).orElse(own);
    } catch (StoreUnavailableException e) {
      return own;
    }
  }

  private static String write(BillingPeriod period) {
    return period.day() + " " + period.end();
  }

  private static Optional<BillingPeriod> read(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(
            new BillingPeriod(
                Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2)), true))
        : Optional.empty();
  }
}
