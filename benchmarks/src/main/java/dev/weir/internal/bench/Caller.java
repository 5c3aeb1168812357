package dev.weir.internal.bench;

import dev.weir.internal.bench.Client.Limiter;
import dev.weir.internal.bench.Client.Outcome;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.HdrHistogram.Histogram;

/** Asks again as soon as it has its answer, and keeps count. It has one call out at a time. */
final class Caller {
  private static final int SAMPLE = 128;

  private final Histogram latencies = Trial.newHistogram();
  private final Workload workload;
  private final Limiter limiter;
  private final SplittableRandom random;
  private final AtomicBoolean over;
  private long decisions;
  private long admitted;
  private long degraded;

  Caller(Workload workload, Limiter limiter, int seed, AtomicBoolean over) {
    this.workload = workload;
    this.limiter = limiter;
    this.random = new SplittableRandom(seed);
    this.over = over;
  }

  /** Blocks until the turn is over. */
  Caller call() {
    int untimed = workload.style() == Workload.Style.SAMPLED ? SAMPLE - 1 : 0;
    do {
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
    return new Trial(latencies, decisions, admitted, degraded, nanos, Servers.Usage.NONE);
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
    return workload.keyCount() == 1 ? 0 : random.nextInt(workload.keyCount());
  }

  private void count(Outcome outcome) {
    decisions++;
    admitted += outcome == Outcome.ADMITTED ? 1 : 0;
    degraded += outcome == Outcome.DEGRADED ? 1 : 0;
  }
}
