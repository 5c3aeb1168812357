package dev.weir.internal.engine;

import dev.weir.WeirListener.Outcome;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.LimitVerdict;
import dev.weir.internal.store.PermitRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Counts decisions, each limit's once however many budgets it has. It closes its engine. */
public record ReportingEngine(Engine engine, Metrics metrics) implements Engine {
  @Override
  public List<LimitResult> decide(Action action, List<PermitRequest> requests) {
    return report(action, requests, engine.decide(action, requests));
  }

  @Override
  public CompletableFuture<List<LimitResult>> decideAsync(
      Action action, List<PermitRequest> requests) {
    return engine
        .decideAsync(action, requests)
        .thenApply(results -> report(action, requests, results));
  }

  @Override
  public LimitResult acquire(LimitSpec spec, String key, long cost) {
    LimitResult result = engine.acquire(spec, key, cost);
    metrics.decided(spec.name(), key, outcome(spec, result.fits()), result.degraded());
    return result;
  }

  @Override
  public void close() {
    engine.close();
  }

  private List<LimitResult> report(
      Action action, List<PermitRequest> requests, List<LimitResult> results) {
    if (action != Action.ACQUIRE) {
      return results;
    }
    boolean passed = LimitResult.tightest(results).allowed();
    for (LimitVerdict limit : LimitVerdict.of(requests, results)) {
      if (passed || !limit.fits()) {
        LimitSpec spec = limit.request().spec();
        metrics.decided(
            spec.name(), limit.request().key(), outcome(spec, limit.fits()), limit.degraded());
      }
    }
    return results;
  }

  private static Outcome outcome(LimitSpec spec, boolean fits) {
    if (fits) {
      return Outcome.ALLOWED;
    }
    return spec.isShadow() ? Outcome.SHADOW_REFUSED : Outcome.REFUSED;
  }
}
