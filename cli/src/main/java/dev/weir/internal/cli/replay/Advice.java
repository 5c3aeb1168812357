package dev.weir.internal.cli.replay;

import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.store.algorithm.Calendar;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.store.algorithm.RefillRate;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The settings with which a limit would have refused nothing to a share of its clients.
 *
 * @param share in thousandths
 * @param amounts for each rate, its permits or its burst; none if there is an obstacle
 * @param settings to put in the rules file, by their keys
 * @param obstacle why no settings can be given, or an empty text
 */
record Advice(int share, List<Long> amounts, Map<String, String> settings, String obstacle) {
  /** The shares that a report gives advice for. */
  static final List<Integer> SHARES = List.of(990, 999);

  private static final long DAY = Duration.ofDays(1).toMillis();

  /** Works it out from the {@link Peaks#needed peaks} of one client or more. */
  static Advice of(int share, List<Rate> rates, List<long[]> peaks) {
    long[] needed = enoughFor((int) (((long) peaks.size() * share + 999) / 1000), peaks);
    if (needed[0] == Peaks.UNKNOWN) {
      return new Advice(
          share,
          List.of(),
          Map.of(),
          "they are too busy to follow in this much memory; give java a larger -Xmx");
    }
    try {
      return meeting(share, rates, needed);
    } catch (IllegalArgumentException outOfBounds) {
      return new Advice(
          share,
          List.of(),
          Map.of(),
          outOfBounds.getMessage() + "; raise the rate, and replay again");
    }
  }

  /**
   * The peaks that cover so many clients in every respect at once. Each rate's own percentile would
   * not do, because the rates leave out different clients.
   */
  private static long[] enoughFor(int clients, List<long[]> peaks) {
    List<long[]> sorted =
        IntStream.range(0, peaks.get(0).length)
            .mapToObj(i -> peaks.stream().mapToLong(client -> client[i]).sorted().toArray())
            .toList();
    int low = clients - 1;
    int high = peaks.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (within(middle, sorted, peaks).count() >= clients) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    long[] needed = new long[sorted.size()];
    within(low, sorted, peaks)
        .forEach(client -> Arrays.setAll(needed, i -> Math.max(needed[i], client[i])));
    return needed;
  }

  /** The clients who are nowhere above a rank. */
  private static Stream<long[]> within(int rank, List<long[]> sorted, List<long[]> peaks) {
    long[] bounds = sorted.stream().mapToLong(column -> column[rank]).toArray();
    return peaks.stream().filter(client -> isWithin(client, bounds));
  }

  private static boolean isWithin(long[] peaks, long[] bounds) {
    for (int i = 0; i < peaks.length; i++) {
      if (peaks[i] > bounds[i]) {
        return false;
      }
    }
    return true;
  }

  private static Advice meeting(int share, List<Rate> rates, long[] needed) {
    // All the buckets of a limit have one burst. A queue also holds the caller whose turn it is.
    long burst = 1;
    for (int i = 0; i < rates.size(); i++) {
      RefillRate refill = rates.get(i).refill();
      burst = refill == null ? burst : Math.max(burst, needed[i] - (refill.paces() ? 1 : 0));
    }
    Duration wait = Duration.ofSeconds(Durations.wholeSeconds(needed[rates.size()]));
    Map<String, String> settings = new LinkedHashMap<>();
    List<Long> amounts = new ArrayList<>();
    List<String> written = new ArrayList<>();
    for (int i = 0; i < rates.size(); i++) {
      Rate rate = rates.get(i);
      RefillRate refill = rate.refill();
      amounts.add(refill == null ? Bounds.count("permits", needed[i]) : burst);
      written.add((refill == null ? needed[i] : refill.permits()) + "/" + period(rate));
      if (refill != null) {
        // This throws what a rules file would be refused for.
        Rate.leakyBucket(refill.permits(), Duration.ofMillis(rate.period()), burst, wait);
        settings.put("burst", Long.toString(burst));
      }
      if (refill != null && refill.paces() && needed[rates.size()] > refill.maxWait()) {
        settings.put("max-wait", Durations.format(wait.toMillis()));
      }
    }
    if (rates.stream().anyMatch(rate -> rate.refill() == null)) {
      settings.put("rate", written.size() == 1 ? written.get(0) : written.toString());
    }
    return new Advice(share, amounts, settings, "");
  }

  private static String period(Rate rate) {
    Calendar calendar = rate.calendar();
    if (calendar != null) {
      return Spelling.keyword(calendar.unit().name());
    }
    // Beside a time-zone, "d" would be a day of the calendar.
    return rate.period() == DAY ? "24h" : Durations.formatPeriod(rate.period());
  }
}
