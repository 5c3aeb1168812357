package dev.weir.internal.bench;

import dev.weir.internal.bench.Client.Limiter;
import dev.weir.internal.bench.Client.Outcome;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToIntFunction;
import org.HdrHistogram.Histogram;

/** Asks again and again, and keeps count. It has one call out at a time. */
final class Caller {
  private static final int SAMPLE = 128;

  /** With a round trip, 32 callers then ask about 2,800 times a second. */
  private static final Duration MEAN_PAUSE = Duration.ofNanos(10_600_000);

  private final Histogram latencies = Trial.newHistogram();
  private final Workload workload;
  private final Limiter limiter;
  private final ToIntFunction<SplittableRandom> keys;
  private final SplittableRandom random;
  private final AtomicBoolean over;
  private long decisions;
  private long admitted;
  private long degraded;

  Caller(
      Workload workload,
      Limiter limiter,
      ToIntFunction<SplittableRandom> keys,
      int seed,
      AtomicBoolean over) {
    this.keys = keys;
    this.workload = workload;
    this.limiter = limiter;
    this.random = new SplittableRandom(seed);
    this.over = over;
  }

  /** Blocks until the turn is over. */
  Caller call() {
    int untimed = workload.style() == Workload.Style.SAMPLED ? SAMPLE - 1 : 0;
    do {
      if (workload.style() == Workload.Style.PAUSING) {
        LockSupport.parkNanos(random.nextLong(2 * MEAN_PAUSE.toNanos()));
      }
      long asked = System.nanoTime();
      count(limiter.decide(nextKey()));
      latencies.recordValue(System.nanoTime() - asked);
      for (int i = 0; i < untimed && !over.get(); i++) {
        count(limiter.decide(nextKey()));
      }
    } while (!over.get());
    return this;
  }

  /**
   * Completes when the turn is over. Each call is made by the thread that brought the last answer.
   */
  CompletableFuture<Caller> callAsync() {
    CompletableFuture<Caller> done = new CompletableFuture<>();
    resume(done);
    return done;
  }

  Trial trial(long nanos) {
    return new Trial(latencies, decisions, admitted, degraded, nanos, Usage.NONE);
  }

  // Answers that are ready at once are taken in a loop, where callbacks would overflow the stack.
  @SuppressWarnings("FutureReturnValueIgnored") // a failure is passed on to done
  private void resume(CompletableFuture<Caller> done) {
    while (decisions == 0 || !over.get()) {
      long asked = System.nanoTime();
      CompletableFuture<Void> counted =
          limiter
              .decideAsync(nextKey())
              .thenAccept(
                  outcome -> {
                    latencies.recordValue(System.nanoTime() - asked);
                    count(outcome);
                  })
              .toCompletableFuture();
      if (!counted.isDone() || counted.isCompletedExceptionally()) {
        counted
            .thenRun(() -> resume(done))
            .exceptionally(
                failure -> {
                  done.completeExceptionally(failure);
                  return null;
                });
        return;
      }
    }
    done.complete(this);
  }

  private int nextKey() {
    return keys.applyAsInt(random);
  }

  private void count(Outcome outcome) {
    decisions++;
    admitted += outcome == Outcome.ADMITTED ? 1 : 0;
    degraded += outcome == Outcome.DEGRADED ? 1 : 0;
  }
}
