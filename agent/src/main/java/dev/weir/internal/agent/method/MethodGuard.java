package dev.weir.internal.agent.method;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.agent.http.Refusals;
import dev.weir.internal.agent.http.Visit;
import dev.weir.internal.agent.http.Visits;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.algorithm.Bounds;
import dev.weir.internal.key.Caller;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.runtime.Throttle;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.yaml.RulesException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Charges each call of one method to its limits, and throws in place of a refused one. */
final class MethodGuard implements Advice {
  private record Charge(Rule rule, long cost) {}

  private final List<Charge> charges = new ArrayList<>();
  private final LimitedMethod method;
  private final Throttle throttle;
  private final Visits visits;
  private final Calls calls;

  MethodGuard(LimitedMethod method, Throttle throttle, Visits visits, Calls calls) {
    this.method = method;
    this.throttle = throttle;
    this.visits = visits;
    this.calls = calls;
    method.limits().forEach(this::bind);
  }

  @Override
  public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
    Visit visit = visits.current();
    Caller caller = new Caller(visit == null ? null : visit.request(), Arrays.asList(arguments));
    List<Claim> claims = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      Rule rule = charge.rule();
      if (visit == null || rule.scope().includes(visit.request())) {
        String key = rule.key().of(caller);
        if (visit == null || !visit.redeem(rule, key)) {
          rule.claim(key, charge.cost(), claims);
        }
      }
    }
    Calls.Stack stack = calls.onThisThread();
    List<Claim> unpaid = stack.unpaid(method, claims);
    if (!unpaid.isEmpty()) {
      Verdict verdict = decide(unpaid);
      if (visit != null) {
        visit.report(verdict);
      }
      if (!verdict.allowed()) {
        return Refusals.exception(self, verdict);
      }
    }
    return stack.push(method, claims);
  }

  @Override
  public String toString() {
    return charges.stream().map(charge -> charge.rule().definition()).toList().toString();
  }

  private Verdict decide(List<Claim> claims) {
    Claim first = claims.get(0);
    return claims.size() == 1
        ? throttle.engine().acquire(first.budget(), first.key(), first.cost())
        : Verdict.tightest(throttle.engine().decide(Action.ACQUIRE, claims));
  }

  private void bind(LimitedMethod.Declared limit) {
    try {
      Rule rule = throttle.configuration().override(limit.name(), limit.settings());
      long cost = limit.settings().check(() -> Bounds.count("cost", limit.cost()));
      charges.add(new Charge(rule, cost));
    } catch (RulesException e) {
      LOG.error("Weir does not enforce {}", e.getMessage());
    }
  }
}
