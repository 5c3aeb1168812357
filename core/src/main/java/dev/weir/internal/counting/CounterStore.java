package dev.weir.internal.counting;

import dev.weir.internal.support.Quoting;
import java.time.Duration;

/** The totals of one counter. Keys are as the stores know them. */
public interface CounterStore {
  /** How long the result of a drain is kept. */
  long DRAIN_MEMORY_MILLIS = Duration.ofHours(24).toMillis();

  /** Adds, and gives the total or an estimate of it. */
  long add(String key, long delta);

  /** The total, which is zero for an unknown key. */
  long get(String key);

  /** Counts a member in or out, and says whether that changed anything. */
  boolean once(String key, String member, boolean in);

  /** Empties the total and gives what it was; or, for an id it knows, what it gave then. */
  long drain(String key, String id);

  /** The error for a total that leaves the 64-bit range. */
  static ArithmeticException overflow(String key) {
    return new ArithmeticException(
        "the counter of " + Quoting.quote(key) + " would overflow 64 bits");
  }

  /** Adds two totals exactly. */
  static long sum(String key, long a, long b) {
    if (overflows(a, b)) {
      throw overflow(key);
    }
    return a + b;
  }

  /** Whether a sum leaves the 64-bit range. */
  static boolean overflows(long a, long b) {
    return ((a ^ (a + b)) & (b ^ (a + b))) < 0;
  }
}
