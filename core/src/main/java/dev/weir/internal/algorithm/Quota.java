package dev.weir.internal.algorithm;

import dev.weir.internal.text.Durations;
import java.time.Duration;

/** So many permits in so many milliseconds, counted by one algorithm. */
public record Quota(Algorithm algorithm, long permits, long period) {
  /** Checks the numbers against {@link Bounds}. */
  public static Quota of(Algorithm algorithm, long permits, Duration period) {
    return new Quota(algorithm, Bounds.count("permits", permits), Bounds.millis("period", period));
  }

  /** Quotas of one shape can read each other's tallies, so a changed limit keeps its usage. */
  public String shape() {
    return algorithm + ":" + period;
  }

  @Override
  public String toString() {
    return permits + "/" + Durations.formatPeriod(period) + " " + algorithm;
  }
}
