package dev.weir.internal.bench;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.LimiterState;
import dev.weir.internal.store.algorithm.Rate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Random;
import java.util.stream.LongStream;

/** Replays seeded traffic on one key, to show how far each algorithm strays from the exact one. */
public final class Accuracy {
  private static final int PERMITS = 100;
  private static final long PERIOD = 60_000;
  private static final int REQUESTS = 1_000_000;
  private static final int BURST = 50;

  private Accuracy() {}

  /** Prints a Markdown table. */
  public static void main(String[] arguments) {
    System.out.println(
        "| Traffic | Algorithm | Wrongly admitted | Wrongly refused | Admitted, against exact |"
            + " Most in a minute |\n|---|---|---|---|---|---|");
    for (int burst : new int[] {1, BURST}) {
      for (int load : new int[] {80, 100, 200}) {
        String traffic = (burst == 1 ? "Steady, " : "Bursty, ") + load + "/min";
        compare(traffic, arrivals(load, burst));
      }
    }
    // One request opens a window, and a flood starts in its last millisecond.
    compare(
        "Worst case",
        LongStream.concat(
                LongStream.of(0),
                LongStream.range(0, PERIOD * PERMITS).map(i -> PERIOD - 1 + i / PERMITS))
            .toArray());
  }

  /** Poisson arrivals of bursts with a mean size, whose requests are 10 ms apart. */
  private static long[] arrivals(int perPeriod, int burst) {
    Random random = new Random(1);
    LongStream.Builder times = LongStream.builder();
    double start = 0;
    int made = 0;
    while (made < REQUESTS) {
      start -= Math.log(1 - random.nextDouble()) * PERIOD * burst / perPeriod;
      int size = 1 + random.nextInt(2 * burst - 1);
      for (int i = 0; i < size; i++) {
        times.add((long) start + 10L * i);
      }
      made += size;
    }
    return times.build().sorted().toArray();
  }

  private static void compare(String traffic, long[] times) {
    double exact = replay(Algorithm.SLIDING_WINDOW, times).admitted();
    for (Algorithm algorithm : Algorithm.values()) {
      if (algorithm.hasWindows()) {
        Score score = replay(algorithm, times);
        System.out.printf(
            Locale.ROOT,
            "| %s | `%s` | %.1f%% | %.1f%% | %+.1f%% | %d |%n",
            traffic,
            algorithm,
            100.0 * score.lenient() / times.length,
            100.0 * score.strict() / times.length,
            100 * (score.admitted() / exact - 1),
            score.peak());
      }
    }
  }

  /** Judges each decision by what the same algorithm has admitted in the last period. */
  private static Score replay(Algorithm algorithm, long[] times) {
    Rate rate = new Rate(algorithm, PERMITS, PERIOD);
    LimiterState state = algorithm.newState();
    Deque<Long> recent = new ArrayDeque<>();
    int admitted = 0;
    int lenient = 0;
    int strict = 0;
    int peak = 0;
    for (long now : times) {
      while (!recent.isEmpty() && recent.getFirst() <= now - PERIOD) {
        recent.removeFirst();
      }
      boolean fits = recent.size() < PERMITS;
      if (state.used(rate, now) < PERMITS) {
        state.charge(rate, 1, now);
        recent.addLast(now);
        admitted++;
        lenient += fits ? 0 : 1;
        peak = Math.max(peak, recent.size());
      } else if (fits) {
        strict++;
      }
    }
    return new Score(admitted, lenient, strict, peak);
  }

  private record Score(int admitted, int lenient, int strict, int peak) {}
}
