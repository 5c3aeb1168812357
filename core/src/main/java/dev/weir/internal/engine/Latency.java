package dev.weir.internal.engine;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The round trips of calls to Redis. Quantiles are those of the last minute or two. */
public final class Latency {
  public static final List<Double> QUANTILES = List.of(0.5, 0.99, 0.999);

  private static final int DIGITS = 2;

  private Histogram current = new Histogram(DIGITS);
  private Histogram previous = new Histogram(DIGITS);
  private long count;
  private long totalNanos;

  synchronized void record(long nanos) {
    current.recordValue(TimeUnit.NANOSECONDS.toMicros(Math.max(0, nanos)));
    count++;
    totalNanos += nanos;
  }

  synchronized void rotate() {
    previous = current;
    current = new Histogram(DIGITS);
  }

  /** A quantile in seconds; NaN if there were no calls. */
  public synchronized double quantile(double quantile) {
    Histogram both = current.copy();
    both.add(previous);
    return both.getTotalCount() == 0 ? Double.NaN : both.getValueAtPercentile(100 * quantile) / 1e6;
  }

  /** The calls since start-up. */
  public synchronized long count() {
    return count;
  }

  /** Their time together. */
  public synchronized double totalSeconds() {
    return totalNanos / 1e9;
  }
}
