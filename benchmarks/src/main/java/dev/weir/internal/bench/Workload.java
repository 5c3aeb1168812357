package dev.weir.internal.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Callers that ask for one permit of a key picked at random.
 *
 * @param callers threads, or calls in flight
 * @param skewed whether keys are picked by Zipf's law, the nth one n times less often than the
 *     first
 */
record Workload(
    String name,
    Style style,
    int callers,
    int keyCount,
    long permits,
    Duration period,
    boolean skewed) {
  static final long NEVER_REACHED = 1_000_000_000;

  /** How the callers ask. */
  enum Style {
    BLOCKING,
    /** Blocking, with only a sample timed: reading the clock costs as much as a local decision. */
    SAMPLED,
    /** Blocking, with a random pause before each call, as in a server below its peak. */
    PAUSING,
    ASYNC
  }

  Workload(String name, Style style, int callers, int keyCount, long permits, Duration period) {
    this(name, style, callers, keyCount, permits, period, false);
  }

  static Workload zipf(String name, Style style, int callers, int keyCount) {
    return new Workload(name, style, callers, keyCount, NEVER_REACHED, Duration.ofMinutes(1), true);
  }

  static Workload admitted(String name, Style style, int callers, int keyCount) {
    return new Workload(name, style, callers, keyCount, NEVER_REACHED, Duration.ofMinutes(1));
  }

  /** The calls on each key before a turn: enough to spend a limit that can be reached. */
  long primingCalls() {
    return permits == NEVER_REACHED ? 1 : permits;
  }

  /** Picks the index of a key. */
  ToIntFunction<SplittableRandom> keyChoice() {
    if (!skewed) {
      return random -> keyCount == 1 ? 0 : random.nextInt(keyCount);
    }
    double[] weightUpTo =
        IntStream.rangeClosed(1, keyCount).mapToDouble(rank -> 1.0 / rank).toArray();
    Arrays.parallelPrefix(weightUpTo, Double::sum);
    return random -> {
      int found = Arrays.binarySearch(weightUpTo, random.nextDouble(weightUpTo[keyCount - 1]));
      return found < 0 ? -found - 1 : found;
    };
  }

  List<String> keys() {
    return IntStream.range(0, keyCount).mapToObj(i -> "user-" + i).toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
