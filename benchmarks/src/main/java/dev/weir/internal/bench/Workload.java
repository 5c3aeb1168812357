package dev.weir.internal.bench;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Callers that ask, without a pause, for one permit of a key picked at random.
 *
 * @param callers threads, or calls in flight
 */
record Workload(
    String name, Style style, int callers, int keyCount, long permits, Duration period) {
  private static final long NEVER_REACHED = 1_000_000_000;

  /** How the callers ask. */
  enum Style {
    BLOCKING,
    /** Blocking, with only a sample timed: reading the clock costs as much as a local decision. */
    SAMPLED,
    ASYNC
  }

  static Workload admitted(String name, Style style, int callers, int keyCount) {
    return new Workload(name, style, callers, keyCount, NEVER_REACHED, Duration.ofMinutes(1));
  }

  /** The calls on each key before a turn: enough to spend a limit that can be reached. */
  long primingCalls() {
    return permits == NEVER_REACHED ? 1 : permits;
  }

  List<String> keys() {
    return IntStream.range(0, keyCount).mapToObj(i -> "user-" + i).toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
