package dev.weir.internal.enforce.overload;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How long one route's requests take, and its baseline: how long they take without a queue. Any
 * thread may record a request. Only the controller's thread does the rest. Times are in seconds.
 */
final class RouteTimes {
  /** A request that lasts longer is a stream or a long poll, and says nothing of a queue. */
  static final long LINGERING_NANOS = 5_000_000_000L;

  /** A route that ordinarily takes longer is not watched. */
  private static final double LONGEST_BASELINE = 2;

  /** The part by which the baseline may rise in a second. A queue grows much faster. */
  private static final double DRIFT = 0.05;

  /** For this long a route's slow requests may not have been seen yet. */
  private static final double YOUTH = 5;

  /** So many slow requests in a row are no chance. */
  private static final int CLEAR_RUN = 8;

  /** The mean is of about so many requests. */
  private static final int MEMORY = 50;

  /**
   * A count and a sum of microseconds share one number, so that a request makes one atomic step.
   */
  private static final int SUM_BITS = 40;

  private final AtomicLong recorded = new AtomicLong();
  private final AtomicInteger slow = new AtomicInteger();
  private final AtomicInteger lingered = new AtomicInteger();

  /** Zero until the first request has been seen. */
  private volatile double baseline;

  private volatile boolean watched;
  private double mean;
  private double lingeringShare;
  private double age;
  private double idle;
  private long seen;

  /** How many requests in a row have nearly all been slow. */
  private long slowRun;

  // Those of the window that is open.
  private long count;
  private double latency;

  /** Whether its requests count as load. */
  boolean isWatched() {
    return watched;
  }

  /**
   * An error that came sooner than an answer would have says nothing of the time that work takes.
   */
  void record(long nanos, boolean failed) {
    double seconds = nanos / 1e9;
    if (nanos > LINGERING_NANOS) {
      lingered.incrementAndGet();
    } else if (!failed || (baseline > 0 && seconds > baseline)) {
      recorded.addAndGet((1L << SUM_BITS) + nanos / 1_000);
      if (seconds > 1.5 * baseline + 0.001) {
        slow.incrementAndGet();
      }
    }
  }

  /** Adds what has been recorded to the open window, and says how many requests that were. */
  long collect() {
    long both = recorded.get() == 0 ? 0 : recorded.getAndSet(0);
    long more = both >>> SUM_BITS;
    count += more;
    latency += (both & ((1L << SUM_BITS) - 1)) / 1e6;
    if (baseline == 0 && count > 0) {
      slow.set(0);
      adopt();
    }
    return more;
  }

  /** Takes the open window's latency as the baseline, since there was no queue. */
  void adopt() {
    if (count > 0) {
      mean = latency / count;
      baseline = Math.max(1e-6, mean);
      watched = isOrdinary();
    }
  }

  /**
   * Closes the window, and adds it to that of the other routes.
   *
   * @param learning whether the server is taken to be healthy, so that the baseline may rise
   */
  Window close(Window others, boolean learning) {
    int lingering = lingered.getAndSet(0);
    age += baseline > 0 ? others.length() : 0;
    idle += others.length();
    if (count + lingering == 0) {
      return others;
    }
    lingeringShare +=
        (lingering - lingeringShare * (count + lingering)) / (count + lingering + MEMORY);
    // In a queue nearly every request waits, where a mix of work has some that are quick.
    slowRun = slow.getAndSet(0) >= 0.9 * count ? slowRun + count : 0;
    double excess = latency - count * baseline;
    boolean clear = slowRun >= CLEAR_RUN;
    Window all =
        !watched
            ? others
            : others.plus(
                new Window(
                    others.length(),
                    count,
                    latency,
                    count * baseline,
                    clear || age >= YOUTH ? excess : 0,
                    clear ? excess : 0));
    if (count > 0) {
      learn(learning);
    }
    watched = isOrdinary();
    return all;
  }

  private void learn(boolean mayRise) {
    mean += (latency - count * mean) / (count + Math.min(seen, MEMORY));
    seen += count;
    double most =
        !mayRise ? baseline : age < YOUTH && slowRun == 0 ? mean : baseline * (1 + DRIFT * idle);
    baseline = Math.max(1e-6, Math.min(mean, most));
    idle = 0;
    count = 0;
    latency = 0;
  }

  private boolean isOrdinary() {
    return baseline > 0 && baseline < LONGEST_BASELINE && lingeringShare < 0.1;
  }
}
