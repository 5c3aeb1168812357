package dev.weir.internal.runtime;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.config.yaml.RulesException;
import dev.weir.internal.enforce.MethodRateLimiter;
import dev.weir.internal.enforce.Permits;
import dev.weir.internal.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A method's limits, worked out again whenever the rules file has changed. */
final class BoundLimits implements Supplier<List<Rule>> {
  /** The mistakes are given by the place of their annotations. */
  private record Binding(
      Configuration configuration, List<Rule> rules, Map<String, String> mistakes) {}

  private final LimitedMethod method;
  private final WeirRuntime runtime;
  private volatile Binding binding;

  BoundLimits(LimitedMethod method, WeirRuntime runtime) {
    this.method = method;
    this.runtime = runtime;
    this.binding = bind(method, runtime);
  }

  @Override
  public List<Rule> get() {
    return current().rules();
  }

  /** What is wrong with the method's annotations, by their place. */
  Map<String, String> mistakes() {
    return current().mistakes();
  }

  private Binding current() {
    Binding bound = binding;
    return bound.configuration() == runtime.configuration() ? bound : rebind();
  }

  private synchronized Binding rebind() {
    Binding old = binding;
    if (old.configuration() != runtime.configuration()) {
      Binding next = bind(method, runtime);
      old.mistakes().keySet().stream()
          .filter(where -> !next.mistakes().containsKey(where))
          .forEach(runtime.unapplied()::clear);
      // The limits may no longer wait for the end. If they do, the next call says so again.
      runtime.unapplied().clear(Permits.afterReturnOf(method.title()));
      old.rules()
          .forEach(rule -> runtime.unapplied().clear(MethodRateLimiter.outsideRequests(rule)));
      binding = next;
    }
    return binding;
  }

  private static Binding bind(LimitedMethod method, WeirRuntime runtime) {
    Configuration configuration = runtime.configuration();
    List<Rule> rules = new ArrayList<>();
    Map<String, String> mistakes = new TreeMap<>();
    for (LimitedMethod.Declared limit : method.limits()) {
      try {
        Optional<Rule> rule = method.rule(limit, configuration);
        rule.ifPresent(rules::add);
        rule.filter(any -> limit.attributes().isPresent()).ifPresent(runtime::declare);
      } catch (RulesException e) {
        String mistake = String.valueOf(e.getMessage()).replace(limit.where() + ": ", "");
        mistakes.merge(limit.where(), mistake, (first, second) -> first + "\n" + second);
      }
    }
    mistakes.forEach(runtime.unapplied()::reportMistake);
    return new Binding(configuration, rules, mistakes);
  }
}
