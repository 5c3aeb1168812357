package dev.weir.internal.bench;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Blocking callers that ask, without a pause, for one permit of a key picked at random. */
record Workload(String name, int threads, int keyCount, long permits, Duration period) {
  private static final long NEVER_REACHED = 1_000_000_000;
  private static final Duration MINUTE = Duration.ofMinutes(1);

  static final List<Workload> ALL =
      List.of(
          new Workload("many-keys", 64, 10_000, NEVER_REACHED, MINUTE),
          new Workload("hot-key", 64, 1, NEVER_REACHED, MINUTE),
          new Workload("one-thread", 1, 10_000, NEVER_REACHED, MINUTE));

  List<String> keys() {
    return IntStream.range(0, keyCount).mapToObj(i -> "user-" + i).toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
