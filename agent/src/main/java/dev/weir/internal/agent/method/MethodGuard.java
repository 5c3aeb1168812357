package dev.weir.internal.agent.method;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.http.Refusals;
import dev.weir.internal.agent.http.RequestScope;
import dev.weir.internal.agent.http.RequestScopes;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.RulesException;
import dev.weir.internal.enforce.Refusal;
import dev.weir.internal.enforce.Reservation;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.internal.store.LimitResult;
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
  private final WeirRuntime runtime;
  private final RequestScopes scopes;
  private final Calls calls;
  private volatile Binding binding;

  MethodGuard(LimitedMethod method, WeirRuntime runtime, RequestScopes scopes, Calls calls) {
    this.method = method;
    this.runtime = runtime;
    this.scopes = scopes;
    this.calls = calls;
    this.binding = bind(method, runtime);
  }

  @Override
  public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
    Binding bound = binding;
    if (bound.configuration() != runtime.configuration()) {
      bound = bind(method, runtime);
      binding = bound;
    }
    RequestScope scope = scopes.current();
    InvocationContext caller =
        InvocationContext.of(
            bound.configuration().http().callers(),
            scope == null ? null : scope.request(),
            Arrays.asList(arguments));
    if (bound.configuration().http().exemptions().cover(caller)) {
      return null;
    }
    List<Charge> charges = new ArrayList<>(bound.rules().size());
    for (Rule rule : bound.rules()) {
      try {
        Charge charge = rule.charge(caller);
        charge = charge == null || scope == null ? charge : scope.unpaid(charge);
        if (charge != null) {
          charges.add(charge);
        }
      } catch (InvalidKeyException problem) {
        return refuse(self, Refusal.of(rule.name(), problem), scope);
      }
    }
    return admit(self, charges, scope);
  }

  @Override
  public String toString() {
    return binding.rules().stream().map(Rule::definition).toList().toString();
  }

  private Object admit(Object self, List<Charge> charges, @Nullable RequestScope scope) {
    Calls.Stack stack = calls.onThisThread();
    List<Charge> unpaid = stack.unpaid(method, charges);
    if (unpaid.isEmpty()) {
      return stack.push(method, charges);
    }
    Reservation reservation = Reservation.decide(runtime.engine(), unpaid);
    LimitResult result = reservation.result();
    if (scope != null) {
      scope.report(result);
    }
    if (!result.allowed()) {
      return refuse(self, Refusal.of(result), scope);
    }
    return reservation.awaitsOutcome()
        ? new CompletionAdvice(reservation, stack.push(method, charges))
        : stack.push(method, charges);
  }

  private static RuntimeException refuse(
      Object self, Refusal refusal, @Nullable RequestScope scope) {
    RuntimeException exception = Refusals.exception(self, refusal);
    if (scope != null) {
      Refusals.note(exception, refusal, scope.request());
    }
    return exception;
  }

  private static Binding bind(LimitedMethod method, WeirRuntime runtime) {
    Configuration configuration = runtime.configuration();
    List<Rule> rules = new ArrayList<>();
    for (LimitedMethod.Declared limit : method.limits()) {
      try {
        Optional<Rule> rule = limit.in(configuration);
        rule.ifPresent(rules::add);
        rule.filter(any -> limit.attributes().isPresent()).ifPresent(runtime::declare);
      } catch (RulesException e) {
        LOG.error("Weir does not enforce {}", e.getMessage());
      }
    }
    return new Binding(configuration, rules);
  }
}
