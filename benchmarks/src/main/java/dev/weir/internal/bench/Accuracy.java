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
  private static final long DAY = 86_400_000;
  private static final int REQUESTS = 1_000_000;
  private static final int BURST = 50;

  private Accuracy() {}

  /** Prints a Markdown table. */
  public static void main(String[] arguments) {
    System.out.println(
        "| Limit and traffic | Algorithm | Wrongly admitted | Wrongly refused | Admitted, against exact |"
            + " Most in a period |\n|---|---|---|---|---|---|");
    compare("`1/min`, a call every 61 s", 1, PERIOD, batches(1, 61_000));
    compare(
        "`10/d`, ten calls each morning, a minute later each day",
        10,
        DAY,
        batches(10, DAY + PERIOD));
    compare("`1000/h`, 1,000 calls every 61 min", 1_000, 60 * PERIOD, batches(1_000, 61 * PERIOD));
    compare("`5/min`, steady at 4/min", 5, PERIOD, arrivals(4, 1));
    for (int burst : new int[] {1, BURST}) {
      for (int load : new int[] {80, 200}) {
        String traffic =
            "`100/min`, " + (burst == 1 ? "steady" : "bursty") + " at " + load + "/min";
        compare(traffic, PERMITS, PERIOD, arrivals(load, burst));
      }
    }
    // One request opens a window, and a flood starts in its last millisecond.
    compare(
        "`100/min`, a flood from a window's last millisecond",
        PERMITS,
        PERIOD,
        LongStream.concat(
                LongStream.of(0),
                LongStream.range(0, PERIOD * PERMITS).map(i -> PERIOD - 1 + i / PERMITS))
            .toArray());
  }

  /** Batches at even intervals, whose requests are 10 ms apart. */
  private static long[] batches(int size, long interval) {
    return LongStream.range(0, REQUESTS).map(i -> i / size * interval + i % size * 10).toArray();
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

  private static void compare(String traffic, int permits, long period, long[] times) {
    double exact = replay(new Rate(Algorithm.SLIDING_WINDOW, permits, period), times).admitted();
    for (Algorithm algorithm : Algorithm.values()) {
      if (algorithm == Algorithm.ROLLING_WINDOW || algorithm.hasWindows()) {
        Score score = replay(new Rate(algorithm, permits, period), times);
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
  private static Score replay(Rate rate, long[] times) {
    LimiterState state = rate.algorithm().newState();
    Deque<Long> recent = new ArrayDeque<>();
    int admitted = 0;
    int lenient = 0;
    int strict = 0;
    int peak = 0;
    for (long now : times) {
      while (!recent.isEmpty() && recent.getFirst() <= now - rate.period()) {
        recent.removeFirst();
      }
      boolean fits = recent.size() < rate.permits();
      if (state.used(rate, now) < rate.permits()) {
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
