package dev.weir.internal.config;

import dev.weir.internal.config.yaml.ConfigSection;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.support.Spelling;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The application's functions that a limit can name as {@code resolver:name}.
 *
 * @param complete false if others may turn up later, in a servlet context
 * @param lacksPlanProvider true if there is none, and none can turn up later
 */
public record Resolvers(
    Map<String, Function<Object, @Nullable Object>> byName,
    boolean complete,
    boolean lacksPlanProvider) {
  /** None that is known in advance. */
  public static final Resolvers NONE = new Resolvers(Map.of(), false, false);

  /** Notes a mistake if the rule names one that there will never be. */
  void check(Rule rule, ConfigSection limit) {
    limit.require(
        !lacksPlanProvider || !rule.plans().areProvided(),
        "plan",
        "there is no PlanProvider to ask; pass one to Weir.Builder.planProvider or, in Spring, declare it as a bean");
    for (ValueExtractor source : rule.sources()) {
      if (complete
          && source.kind() == ValueExtractor.Kind.RESOLVER
          && !byName.containsKey(source.name())) {
        String other = rule.plans().source().filter(source::equals).isPresent() ? "plan" : "cost";
        limit.require(
            false,
            rule.key().sources().contains(source) ? "key" : other,
            Spelling.unknown("resolver", source.name(), new TreeSet<>(byName.keySet())));
      }
    }
  }
}
