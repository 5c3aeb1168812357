package dev.weir.internal.engine;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.log.Occasionally;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Tells the operator what the shadow limits would have refused. */
public final class ReportingEngine implements Engine {
  private record Shadow(LongAdder refusals, Occasionally line) {}

  private final Map<String, Shadow> shadows = new ConcurrentHashMap<>();
  private final Engine engine;

  /** Takes over an engine, and closes it. */
  public ReportingEngine(Engine engine) {
    this.engine = engine;
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    return report(action, engine.decide(action, claims));
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    return engine.decideAsync(action, claims).thenApply(verdicts -> report(action, verdicts));
  }

  @Override
  public Verdict acquire(Budget budget, String key, long cost) {
    Verdict verdict = engine.acquire(budget, key, cost);
    if (budget.isShadow() && !verdict.fits()) {
      report(budget.name());
    }
    return verdict;
  }

  @Override
  public void close() {
    engine.close();
  }

  private List<Verdict> report(Action action, List<Verdict> verdicts) {
    String reported = "";
    for (Verdict verdict : verdicts) {
      String limit = verdict.budget().name();
      if (action == Action.ACQUIRE
          && verdict.allowed()
          && !verdict.fits()
          && !limit.equals(reported)) {
        reported = limit;
        report(limit);
      }
    }
    return verdicts;
  }

  private void report(String limit) {
    Shadow shadow =
        shadows.computeIfAbsent(
            limit, name -> new Shadow(new LongAdder(), Occasionally.everyMinute()));
    shadow.refusals().increment();
    if (shadow.line().due()) {
      LOG.info("Weir shadow limit \"{}\" would have refused {} so far", limit, shadow.refusals());
    }
  }
}
