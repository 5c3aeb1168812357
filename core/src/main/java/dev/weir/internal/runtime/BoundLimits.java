package dev.weir.internal.runtime;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.config.yaml.RulesException;
import dev.weir.internal.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A method's limits, worked out again whenever the rules file has changed. */
final class BoundLimits implements Supplier<List<Rule>> {
  private record Binding(Configuration configuration, List<Rule> rules) {}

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
    Binding bound = binding;
    if (bound.configuration() != runtime.configuration()) {
      bound = bind(method, runtime);
      binding = bound;
    }
    return bound.rules();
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
