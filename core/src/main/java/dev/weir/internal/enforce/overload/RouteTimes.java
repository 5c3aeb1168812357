package dev.weir.internal.enforce.overload;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/**
 * How long one route's requests take, and its baseline: how long they take without a queue. Any
 * thread may record a request. Only the controller's thread does the rest. Times are in seconds.
 */
final class RouteTimes {
  /** A request that lasts longer is a stream or a long poll, and says nothing of a queue. */
  static final long LINGERING_NANOS = 5_000_000_000L;

  /**
   * A request that lasts longer, while later ones overtake it, waits for its client or for an
   * event. In a queue it would have had its turn before them.
   */
  private static final long DAWDLING_NANOS = 1_000_000_000L;

  /** The order of requests is kept only so finely, so that few of them have to write it. */
  private static final long ORDER_NANOS = 5_000_000L;

  /** A route that ordinarily takes longer is not watched. */
  private static final double LONGEST_BASELINE = 2;

  /** The part by which the baseline may rise in a second. A queue grows much faster. */
  private static final double DRIFT = 0.05;

  /** For this long a route's slow requests may not have been seen yet. */
  private static final double YOUTH = 5;

  /** So many slow requests in a row are no chance. */
  private static final int CLEAR_RUN = 8;

  /** Fewer requests than this in flight are no queue. */
  private static final int FEW_AT_ONCE = 4;

  /** The mean is of about so many requests. */
  private static final int MEMORY = 50;

  /**
   * A count and a sum of microseconds share one number, so that a request makes one atomic step.
   */
  private static final int SUM_BITS = 40;

  private final LongAdder recorded = new LongAdder();
  private final AtomicInteger slow = new AtomicInteger();
  private final AtomicInteger lingered = new AtomicInteger();

  /** When the newest of the requests that have been answered began, in nanoseconds. */
  private volatile long newestBegan = Long.MIN_VALUE;

  /** Whether a request of the open window was overtaken by one that took half as long or less. */
  private volatile boolean overtaken;

  /** Zero until the first request has been seen. */
  private volatile double baseline;

  private volatile boolean watched;
  private double mean;
  private double lingeringShare;
  private double age;
  private double healthyAge;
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
  void record(long began, long nanos, boolean failed) {
    double seconds = nanos / 1e9;
    long newest = newestBegan;
    boolean passed = newest > began + nanos / 2;
    if (passed && !overtaken) {
      overtaken = true;
    } else if (!failed && began > newest + ORDER_NANOS) {
      newestBegan = began;
    }
    // Work of random length is overtaken too, but hardly ever takes ten times its mean.
    boolean dawdled = passed && nanos > DAWDLING_NANOS && seconds > 10 * baseline;
    if (nanos > LINGERING_NANOS || dawdled) {
      lingered.incrementAndGet();
    } else if (!failed || (baseline > 0 && seconds > baseline)) {
      recorded.add((1L << SUM_BITS) + nanos / 1_000);
      if (seconds > 1.5 * baseline + 0.001) {
        slow.incrementAndGet();
      }
    }
  }

  /** Adds what has been recorded to the open window, and says how many requests that were. */
  long collect() {
    long both = recorded.sumThenReset();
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

  /** Adds the open window to that of the other routes, but without any excess. */
  Window peek(Window others) {
    return watched
        ? others.plus(new Window(others.length(), count, latency, count * baseline, 0, 0))
        : others;
  }

  /**
   * Corrects a baseline that a probe has missed, unless it was learned on a healthy server.
   *
   * @param part how much of their baselines the routes that it has measured really took
   */
  void deflate(double part) {
    if (count == 0 && baseline > 0 && healthyAge < YOUTH) {
      baseline = Math.max(1e-6, part * baseline);
      mean = baseline;
      watched = isOrdinary();
    }
  }

  /** Forgets the requests that took long, since the whole server was behind. */
  void excuse() {
    lingered.set(0);
  }

  /**
   * Closes the window, and adds it to that of the other routes.
   *
   * @param learning whether the server is taken to be healthy, so that the baseline may rise
   */
  Window close(Window others, boolean learning) {
    int lingering = lingered.getAndSet(0);
    age += baseline > 0 ? others.length() : 0;
    healthyAge += baseline > 0 && learning ? others.length() : 0;
    idle += others.length();
    if (count + lingering == 0) {
      return others;
    }
    lingeringShare +=
        (lingering - lingeringShare * (count + lingering)) / (count + lingering + MEMORY);
    // In a queue nearly every request waits its turn, where a mix of work has some that are quick.
    slowRun = slow.getAndSet(0) >= 0.9 * count && !overtaken ? slowRun + count : 0;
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
    // While a queue forms, some requests are still quick, but many overlap and they end in order.
    boolean mixed = slowRun == 0 && (overtaken || latency < FEW_AT_ONCE * idle);
    overtaken = false;
    seen += count;
    double most = !mayRise ? baseline : age < YOUTH && mixed ? mean : baseline * (1 + DRIFT * idle);
    baseline = Math.max(1e-6, Math.min(mean, most));
    idle = 0;
    count = 0;
    latency = 0;
  }

  private boolean isOrdinary() {
    return baseline > 0 && baseline < LONGEST_BASELINE && lingeringShare < 0.1;
  }
}
