package dev.weir.internal.engine;

import dev.weir.Usage;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.algorithm.Calendar;
import java.time.Duration;
import java.time.Instant;

/** What a store's answer says of a key's usage. */
public record RateUsage(long used, long limit, Duration period, Instant resetsAt) implements Usage {
  /** Reads an answer about one rate. */
  public static RateUsage of(LimitResult result) {
    Calendar calendar = result.spec().rate().calendar();
    long reset =
        calendar != null && result.resetMillis() == 0
            ? calendar.end(result.at())
            : result.at() + result.resetMillis();
    long period = result.spec().isConcurrency() ? 0 : result.spec().rate().period();
    return new RateUsage(
        result.used(), result.limit(), Duration.ofMillis(period), Instant.ofEpochMilli(reset));
  }

  @Override
  public String toString() {
    return used + " of " + limit + " until " + resetsAt;
  }
}
