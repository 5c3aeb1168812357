package dev.weir.internal.engine;

import dev.weir.WeirListener.Outcome;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.LimitVerdict;
import dev.weir.internal.store.Verdict;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Counts decisions, each limit's once however many budgets it has. It closes its engine. */
public record ReportingEngine(Engine engine, Metrics metrics) implements Engine {
  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    return report(action, claims, engine.decide(action, claims));
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    return engine
        .decideAsync(action, claims)
        .thenApply(verdicts -> report(action, claims, verdicts));
  }

  @Override
  public Verdict acquire(Budget budget, String key, long cost) {
    Verdict verdict = engine.acquire(budget, key, cost);
    metrics.decided(budget.name(), key, outcome(budget, verdict.fits()), verdict.degraded());
    return verdict;
  }

  @Override
  public void close() {
    engine.close();
  }

  private List<Verdict> report(Action action, List<Claim> claims, List<Verdict> verdicts) {
    if (action != Action.ACQUIRE) {
      return verdicts;
    }
    boolean passed = Verdict.tightest(verdicts).allowed();
    for (LimitVerdict limit : LimitVerdict.of(claims, verdicts)) {
      if (passed || !limit.fits()) {
        Budget budget = limit.claim().budget();
        metrics.decided(
            budget.name(), limit.claim().key(), outcome(budget, limit.fits()), limit.degraded());
      }
    }
    return verdicts;
  }

  private static Outcome outcome(Budget budget, boolean fits) {
    if (fits) {
      return Outcome.ALLOWED;
    }
    return budget.isShadow() ? Outcome.SHADOW_REFUSED : Outcome.REFUSED;
  }
}
