package dev.weir.internal.runtime.admin;

import dev.weir.WeirListener.Outcome;
import dev.weir.internal.engine.LimitCounts;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the page shows of this server's limits: their rules, modes and counts. */
record LimitsPanel(AdminView weir, History history) {
  List<Json> toJson() {
    Map<String, Rule> rules = weir.limits();
    return Stream.concat(
            rules.keySet().stream(), weir.metrics().limits().stream().map(LimitCounts::limit))
        .distinct()
        .map(name -> limit(name, rules.get(name)))
        .toList();
  }

  private Json limit(String name, @Nullable Rule rule) {
    LimitCounts counts = weir.metrics().of(name);
    return new Json()
        .with("name", name)
        .with("rule", rule == null ? null : rule(rule))
        .with("mode", weir.fleet().changes().overlay().mode(name).orElse(null))
        .with("allowed", counts.of(Outcome.ALLOWED))
        .with("refused", counts.of(Outcome.REFUSED))
        .with("shadowRefused", counts.of(Outcome.SHADOW_REFUSED))
        .with("degraded", counts.degraded())
        .with("allowedBySecond", history.of(name, Outcome.ALLOWED))
        .with("refusedBySecond", history.of(name, Outcome.REFUSED))
        .with("shadowRefusedBySecond", history.of(name, Outcome.SHADOW_REFUSED));
  }

  /** Exempt keys and plans by key are left out, since their values may be credentials. */
  private static Json rule(Rule rule) {
    Stream<ResolvedPlan> plans = rule.plans().all().stream();
    return new Json()
        .with(
            "scope",
            Stream.concat(rule.scope().routes().stream(), rule.scope().methods().stream()).toList())
        .with("key", rule.key().sources())
        .with("shadow", rule.isShadow())
        .with("plans", plans.map(LimitsPanel::plan).toList());
  }

  private static String plan(ResolvedPlan plan) {
    String amounts =
        plan.specs().stream()
            .filter(spec -> spec.role().isRate() || spec.role() == BanRole.BAN)
            .map(
                spec ->
                    spec.role() == BanRole.BAN
                        ? "ban " + Durations.format(spec.rate().period())
                        : spec.rate().toString())
            .collect(Collectors.joining(", "));
    return (plan.name().isEmpty() ? "" : plan.name() + ": ")
        + (amounts.isEmpty() ? "unlimited" : amounts);
  }
}
