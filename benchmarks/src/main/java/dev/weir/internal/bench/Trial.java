package dev.weir.internal.bench;

import dev.weir.internal.bench.Client.Limiter;
import dev.weir.internal.bench.Client.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * What one contender did in one round.
 *
 * @param latencies of every decision, in nanoseconds
 */
record Trial(Histogram latencies, long admitted, long degraded, long nanos) {
  private static final int PRIMING_THREADS = 64;
  private static final long LONGEST_DECISION = Duration.ofHours(1).toNanos();

  /** Runs a workload, once every key exists: some libraries pay extra for a key's first use. */
  static Trial run(Workload workload, Limiter limiter, Duration length) {
    inThreads(PRIMING_THREADS, thread -> prime(limiter, thread, workload.keyCount()));
    AtomicLong start = new AtomicLong();
    Phaser ready =
        new Phaser(workload.threads()) {
          @Override
          protected boolean onAdvance(int phase, int parties) {
            start.set(System.nanoTime());
            return true;
          }
        };
    List<Trial> callers =
        inThreads(
            workload.threads(),
            thread -> {
              ready.arriveAndAwaitAdvance();
              return call(limiter, workload, new SplittableRandom(thread), start.get(), length);
            });
    return together(callers);
  }

  /** Adds up trials as if they had run side by side. */
  static Trial together(List<Trial> trials) {
    Histogram latencies = new Histogram(LONGEST_DECISION, 2);
    trials.forEach(trial -> latencies.add(trial.latencies));
    return new Trial(
        latencies,
        trials.stream().mapToLong(Trial::admitted).sum(),
        trials.stream().mapToLong(Trial::degraded).sum(),
        trials.stream().mapToLong(Trial::nanos).max().orElseThrow());
  }

  long decisions() {
    return latencies.getTotalCount();
  }

  double perSecond() {
    return decisions() * 1e9 / nanos;
  }

  private static List<Outcome> prime(Limiter limiter, int first, int keyCount) {
    return IntStream.iterate(first, key -> key < keyCount, key -> key + PRIMING_THREADS)
        .mapToObj(limiter::decide)
        .toList();
  }

  private static Trial call(
      Limiter limiter, Workload workload, SplittableRandom random, long start, Duration length) {
    Histogram latencies = new Histogram(LONGEST_DECISION, 2);
    long admitted = 0;
    long degraded = 0;
    long end = start + length.toNanos();
    long now = System.nanoTime();
    do {
      long asked = now;
      Outcome outcome = limiter.decide(random.nextInt(workload.keyCount()));
      now = System.nanoTime();
      latencies.recordValue(now - asked);
      admitted += outcome == Outcome.ADMITTED ? 1 : 0;
      degraded += outcome == Outcome.DEGRADED ? 1 : 0;
    } while (now - end < 0);
    return new Trial(latencies, admitted, degraded, now - start);
  }

  private static <T> List<T> inThreads(int count, IntFunction<T> job) {
    List<CompletableFuture<T>> jobs =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(() -> job.apply(i), it -> new Thread(it).start()))
            .toList();
    return jobs.stream().map(CompletableFuture::join).toList();
  }
}
