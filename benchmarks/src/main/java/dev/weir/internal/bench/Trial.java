package dev.weir.internal.bench;

import dev.weir.internal.bench.Client.Limiter;
import dev.weir.internal.bench.Client.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * What one contender did in one round.
 *
 * @param latencies of the timed decisions, in nanoseconds
 */
record Trial(
    Histogram latencies, long decisions, long admitted, long degraded, long nanos, Usage usage) {
  private static final int PRIMING_THREADS = 64;
  private static final Duration LEAD_IN = Duration.ofSeconds(1);
  private static final long MAX_DECISION = Duration.ofHours(1).toNanos();

  /** Runs a workload, once every key exists: some libraries pay extra for a key's first use. */
  static Trial run(Workload workload, Limiter limiter, Servers redis, Duration length) {
    inThreads(PRIMING_THREADS, thread -> prime(limiter, thread, workload));
    if (workload.skewed()) {
      // A lease learns how busy its key is.
      time(workload, limiter, redis, LEAD_IN);
    }
    return time(workload, limiter, redis, length);
  }

  private static Trial time(Workload workload, Limiter limiter, Servers redis, Duration length) {
    AtomicBoolean over = new AtomicBoolean();
    AtomicLong start = new AtomicLong();
    Runnable begin =
        () -> {
          start.set(System.nanoTime());
          CompletableFuture.delayedExecutor(length.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
              .execute(() -> over.set(true));
        };
    ToIntFunction<SplittableRandom> keys = workload.keyChoice();
    IntFunction<Caller> caller = seed -> new Caller(workload, limiter, keys, seed, over);
    Usage before = redis.usage();
    List<Caller> callers =
        workload.style() == Workload.Style.ASYNC
            ? inFlight(workload.callers(), caller, begin)
            : blocking(workload.callers(), caller, begin);
    long nanos = System.nanoTime() - start.get();
    Usage used = redis.usage().since(before);
    Trial all = sum(callers.stream().map(it -> it.trial(nanos)).toList());
    return new Trial(all.latencies, all.decisions, all.admitted, all.degraded, nanos, used);
  }

  /** Adds up trials as if one had followed the other. */
  static Trial sum(List<Trial> trials) {
    Histogram latencies = newHistogram();
    trials.forEach(trial -> latencies.add(trial.latencies));
    return new Trial(
        latencies,
        trials.stream().mapToLong(Trial::decisions).sum(),
        trials.stream().mapToLong(Trial::admitted).sum(),
        trials.stream().mapToLong(Trial::degraded).sum(),
        trials.stream().mapToLong(Trial::nanos).sum(),
        trials.stream().map(Trial::usage).reduce(Usage.NONE, Usage::plus));
  }

  static Histogram newHistogram() {
    return new Histogram(MAX_DECISION, 2);
  }

  double perSecond() {
    return decisions * 1e9 / nanos;
  }

  private static List<Outcome> prime(Limiter limiter, int first, Workload workload) {
    long calls = workload.keyCount() * workload.primingCalls();
    return IntStream.iterate(first, call -> call < calls, call -> call + PRIMING_THREADS)
        .mapToObj(call -> limiter.decide(call % workload.keyCount()))
        .toList();
  }

  private static List<Caller> inFlight(int count, IntFunction<Caller> caller, Runnable begin) {
    List<Caller> callers = IntStream.range(0, count).mapToObj(caller).toList();
    begin.run();
    List<CompletableFuture<Caller>> calls = callers.stream().map(Caller::callAsync).toList();
    return calls.stream().map(CompletableFuture::join).toList();
  }

  private static List<Caller> blocking(int count, IntFunction<Caller> caller, Runnable begin) {
    Phaser ready =
        new Phaser(count) {
          @Override
          protected boolean onAdvance(int phase, int parties) {
            begin.run();
            return true;
          }
        };
    return inThreads(
        count,
        thread -> {
          // Made on its own thread, so that the counts of two callers share no cache line.
          Caller own = caller.apply(thread);
          ready.arriveAndAwaitAdvance();
          return own.call();
        });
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
