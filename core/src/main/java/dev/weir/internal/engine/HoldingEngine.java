package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Hands the decisions on concurrency limits to {@link ConcurrencySlots}. */
public final class HoldingEngine implements Engine {
  private final Engine engine;
  private final ConcurrencySlots slots;

  /** Takes over an engine, and closes it. The ticker gives milliseconds that never step back. */
  public HoldingEngine(Engine engine, LongSupplier ticker) {
    this.engine = engine;
    this.slots = new ConcurrencySlots(engine::decideAsync, ticker);
  }

  @Override
  public Verdict acquire(Budget budget, String key, long cost) {
    return budget.isHeld()
        ? Engine.super.acquire(budget, key, cost)
        : engine.acquire(budget, key, cost);
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    List<Verdict> verdicts = engine.decide(action, claims);
    return Claim.anyOn(claims, Budget::isHeld) ? slots.hold(action, claims, verdicts) : verdicts;
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    CompletableFuture<List<Verdict>> decided = engine.decideAsync(action, claims);
    return Claim.anyOn(claims, Budget::isHeld)
        ? decided.thenApply(verdicts -> slots.hold(action, claims, verdicts))
        : decided;
  }

  /** Renews the slots that are due. It is to be called several times a second. */
  public void renew() {
    slots.renew();
  }

  @Override
  public void close() {
    slots.releaseAll().join();
    engine.close();
  }
}
