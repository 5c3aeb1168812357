package dev.weir.internal.enforce.overload;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Counts the requests that are being served, but forgets one that has lingered for some seconds.
 */
final class InFlight {
  private static final int SECONDS = 5;

  /** Those that began in each of the last seconds, with the newest first. */
  private volatile List<AtomicInteger> cohorts = List.of(new AtomicInteger());

  /** Counts a request, and gives the counter that is to be lowered at its end. */
  AtomicInteger enter() {
    AtomicInteger cohort = cohorts.get(0);
    cohort.incrementAndGet();
    return cohort;
  }

  int count() {
    List<AtomicInteger> all = cohorts;
    int count = 0;
    for (int i = 0; i < all.size(); i++) {
      count += all.get(i).get();
    }
    return count;
  }

  /** To be called every second, by one thread. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void age() {
    cohorts =
        Stream.concat(Stream.of(new AtomicInteger()), cohorts.stream()).limit(SECONDS).toList();
  }
}
