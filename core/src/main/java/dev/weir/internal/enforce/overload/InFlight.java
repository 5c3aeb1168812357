package dev.weir.internal.enforce.overload;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Counts the requests that are being served, but forgets one that has lingered for some seconds.
 */
final class InFlight {
  private static final int SECONDS = 5;

  /** Those that began in each of the last seconds, with the newest first. */
  private volatile List<LongAdder> cohorts = List.of(new LongAdder());

  /** Counts a request, and gives the counter that is to be lowered at its end. */
  LongAdder enter() {
    LongAdder cohort = cohorts.get(0);
    cohort.increment();
    return cohort;
  }

  int count() {
    List<LongAdder> all = cohorts;
    int count = 0;
    for (int i = 0; i < all.size(); i++) {
      count += all.get(i).intValue();
    }
    // A request may end between the reading of two cells.
    return Math.max(0, count);
  }

  /** To be called every second, by one thread. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void age() {
    cohorts = Stream.concat(Stream.of(new LongAdder()), cohorts.stream()).limit(SECONDS).toList();
  }
}
