package dev.weir.internal.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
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
  public Verdict acquire(Budget budget, String key, long cost) {
    return budget.isPaced()
        ? Engine.super.acquire(budget, key, cost)
        : engine.acquire(budget, key, cost);
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    if (!concerns(action, claims)) {
      return engine.decide(action, claims);
    }
    if (!seats.tryAcquire()) {
      return engine.decide(action, claims.stream().map(PacingEngine::impatient).toList());
    }
    try {
      List<Verdict> verdicts = engine.decide(action, claims);
      sleep(delay(claims, verdicts));
      return verdicts;
    } finally {
      seats.release();
    }
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    CompletableFuture<List<Verdict>> decided = engine.decideAsync(action, claims);
    if (!concerns(action, claims)) {
      return handOver(decided);
    }
    return handOver(decided)
        .thenCompose(
            verdicts -> {
              long delay = delay(claims, verdicts);
              return delay == 0
                  ? decided
                  : CompletableFuture.supplyAsync(
                      () -> verdicts,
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
  private static long delay(List<Claim> claims, List<Verdict> verdicts) {
    long longest = 0;
    for (int i = 0; i < claims.size(); i++) {
      Verdict verdict = verdicts.get(i);
      if (verdict.budget().isPaced() && verdict.isChargedIn(verdicts)) {
        long own = verdict.budget().quota().timeToDrain(claims.get(i).cost());
        longest = Math.max(longest, verdict.resetMillis() - own);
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

  /** The same claim, which passes only if its turn is now. */
  private static Claim impatient(Claim claim) {
    Budget budget = claim.budget();
    return budget.isPaced()
        ? new Claim(budget.with(budget.quota().withoutWaiting()), claim.key(), claim.cost())
        : claim;
  }

  private static boolean concerns(Action action, List<Claim> claims) {
    return action == Action.ACQUIRE && Claim.anyOn(claims, Budget::isPaced);
  }
}
