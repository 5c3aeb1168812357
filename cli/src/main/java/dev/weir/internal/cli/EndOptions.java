package dev.weir.internal.cli;

import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Quoting;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** When a change ends. Exactly one of the two options is given. */
final class EndOptions {
  private static final DateTimeFormatter WITH_OFFSET =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description = "How long it lasts, such as 30min, 2h or 7d.")
  private @Nullable String length;

  @Option(
      names = "--until",
      paramLabel = "INSTANT",
      description = "When it ends, such as 2027-01-04T09:00Z.")
  private String instant = "";

  Instant from(long now) {
    if (length != null) {
      return Instant.ofEpochMilli(now).plus(Durations.parse(length));
    }
    try {
      return OffsetDateTime.parse(instant.strip(), WITH_OFFSET).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "--until "
              + Quoting.quote(instant)
              + " is not a date and time with an offset; write it as 2027-01-04T09:00Z or 2027-01-04T10:00+01:00",
          e);
    }
  }
}
