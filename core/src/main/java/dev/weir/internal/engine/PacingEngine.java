package dev.weir.internal.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.support.Callbacks;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Makes the callers of leaky buckets wait their turn, which the store has given them. */
public final class PacingEngine implements Engine {
  private final Callbacks callbacks = new Callbacks();
  private final Engine engine;

  /** Bounds the threads that may sleep here, so that some are left for other requests. */
  private final Semaphore seats;

  /** Takes over an engine, and closes it. */
  public PacingEngine(Engine engine, int maxWaiters) {
    this.engine = engine;
    this.seats = new Semaphore(maxWaiters);
  }

  @Override
  public LimitResult acquire(LimitSpec spec, String key, long cost) {
    return spec.isPaced() ? Engine.super.acquire(spec, key, cost) : engine.acquire(spec, key, cost);
  }

  @Override
  public List<LimitResult> decide(Action action, List<PermitRequest> requests) {
    if (!concerns(action, requests)) {
      return engine.decide(action, requests);
    }
    if (!seats.tryAcquire()) {
      return engine.decide(action, requests.stream().map(PacingEngine::impatient).toList());
    }
    try {
      List<LimitResult> results = engine.decide(action, requests);
      sleep(delay(requests, results));
      return results;
    } finally {
      seats.release();
    }
  }

  @Override
  public CompletableFuture<List<LimitResult>> decideAsync(
      Action action, List<PermitRequest> requests) {
    CompletableFuture<List<LimitResult>> decided = engine.decideAsync(action, requests);
    if (!concerns(action, requests)) {
      return handOver(decided);
    }
    return handOver(decided)
        .thenCompose(
            results -> {
              long delay = delay(requests, results);
              return delay == 0
                  ? decided
                  : CompletableFuture.supplyAsync(
                      () -> results,
                      CompletableFuture.delayedExecutor(delay, MILLISECONDS, callbacks));
            });
  }

  @Override
  public void close() {
    engine.close();
    callbacks.close();
  }

  /** Takes the caller's callbacks off the I/O thread. */
  private <T> CompletableFuture<T> handOver(CompletableFuture<T> answer) {
    return answer.isDone() ? answer : answer.whenCompleteAsync((value, failure) -> {}, callbacks);
  }

  /** A caller's turn comes when all that stood before its own charge has drained. */
  private static long delay(List<PermitRequest> requests, List<LimitResult> results) {
    long longest = 0;
    for (int i = 0; i < requests.size(); i++) {
      LimitResult result = results.get(i);
      if (result.spec().isPaced() && result.isChargedIn(results)) {
        long own = result.spec().rate().timeToDrain(requests.get(i).cost());
        longest = Math.max(longest, result.resetMillis() - own);
      }
    }
    return longest;
  }

  /** To leave early would break the pace, so an interrupt is kept for the caller. */
  private static void sleep(long millis) {
    long end = System.nanoTime() + MILLISECONDS.toNanos(millis);
    boolean interrupted = false;
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The same request, which passes only if its turn is now. */
  private static PermitRequest impatient(PermitRequest request) {
    LimitSpec spec = request.spec();
    return spec.isPaced()
        ? new PermitRequest(spec.with(spec.rate().withoutWaiting()), request.key(), request.cost())
        : request;
  }

  private static boolean concerns(Action action, List<PermitRequest> requests) {
    return action == Action.ACQUIRE && PermitRequest.anyOn(requests, LimitSpec::isPaced);
  }
}
