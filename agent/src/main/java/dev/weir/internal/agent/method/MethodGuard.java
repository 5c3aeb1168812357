package dev.weir.internal.agent.method;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.http.Refusals;
import dev.weir.internal.agent.http.Visit;
import dev.weir.internal.agent.http.Visits;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.RulesException;
import dev.weir.internal.enforce.Admission;
import dev.weir.internal.enforce.Refusal;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.Caller;
import dev.weir.internal.rules.key.Unreadable;
import dev.weir.internal.runtime.Throttle;
import dev.weir.internal.store.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Charges each call of one method to its limits, and throws in place of a refused one. */
final class MethodGuard implements Advice {
  /** The method's limits as one state of the rules file has them. */
  private record Binding(Configuration configuration, List<Rule> rules) {}

  private final LimitedMethod method;
  private final Throttle throttle;
  private final Visits visits;
  private final Calls calls;
  private volatile Binding binding;

  MethodGuard(LimitedMethod method, Throttle throttle, Visits visits, Calls calls) {
    this.method = method;
    this.throttle = throttle;
    this.visits = visits;
    this.calls = calls;
    this.binding = bind(method, throttle);
  }

  @Override
  public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
    Binding bound = binding;
    if (bound.configuration() != throttle.configuration()) {
      bound = bind(method, throttle);
      binding = bound;
    }
    Visit visit = visits.current();
    Caller caller =
        Caller.of(
            bound.configuration().http().callers(),
            visit == null ? null : visit.request(),
            Arrays.asList(arguments));
    if (bound.configuration().http().exemptions().cover(caller)) {
      return null;
    }
    List<Charge> charges = new ArrayList<>(bound.rules().size());
    for (Rule rule : bound.rules()) {
      try {
        Charge charge = rule.charge(caller);
        charge = charge == null || visit == null ? charge : visit.unpaid(charge);
        if (charge != null) {
          charges.add(charge);
        }
      } catch (Unreadable problem) {
        return refuse(self, Refusal.of(rule.name(), problem), visit);
      }
    }
    return admit(self, charges, visit);
  }

  @Override
  public String toString() {
    return binding.rules().stream().map(Rule::definition).toList().toString();
  }

  private Object admit(Object self, List<Charge> charges, @Nullable Visit visit) {
    Calls.Stack stack = calls.onThisThread();
    List<Charge> unpaid = stack.unpaid(method, charges);
    if (unpaid.isEmpty()) {
      return stack.push(method, charges);
    }
    Admission admission = Admission.decide(throttle.engine(), unpaid);
    Verdict verdict = admission.verdict();
    if (visit != null) {
      visit.report(verdict);
    }
    if (!verdict.allowed()) {
      return refuse(self, Refusal.of(verdict), visit);
    }
    return admission.awaitsOutcome()
        ? new Settlement(admission, stack.push(method, charges))
        : stack.push(method, charges);
  }

  private static RuntimeException refuse(Object self, Refusal refusal, @Nullable Visit visit) {
    RuntimeException exception = Refusals.exception(self, refusal);
    if (visit != null) {
      Refusals.note(exception, refusal, visit.request());
    }
    return exception;
  }

  private static Binding bind(LimitedMethod method, Throttle throttle) {
    Configuration configuration = throttle.configuration();
    List<Rule> rules = new ArrayList<>();
    for (LimitedMethod.Declared limit : method.limits()) {
      try {
        Optional<Rule> rule = limit.in(configuration);
        rule.ifPresent(rules::add);
        rule.filter(any -> limit.attributes().isPresent()).ifPresent(throttle::declare);
      } catch (RulesException e) {
        LOG.error("Weir does not enforce {}", e.getMessage());
      }
    }
    return new Binding(configuration, rules);
  }
}
