package dev.weir.internal.runtime.admin;

import dev.weir.WeirListener.Outcome;
import dev.weir.internal.engine.Latency;
import dev.weir.internal.engine.LimitCounts;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.runtime.fleet.TopClient;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the page shows and does. */
final class Dashboard {
  private static final int TOP_ROWS = 10;

  private final History history = new History();
  private final AdminView weir;

  Dashboard(AdminView weir) {
    this.weir = weir;
  }

  /** To be called every second, by one thread. */
  void tick() {
    history.sample(weir.metrics().limits());
  }

  Json state() {
    Metrics metrics = weir.metrics();
    Map<String, Rule> rules = weir.limits();
    Stream<String> names =
        Stream.concat(rules.keySet().stream(), metrics.limits().stream().map(LimitCounts::limit));
    Latency latency = metrics.latency();
    return new Json()
        .with("store", weir.store())
        .with("redis", latency == null ? null : redis(latency, metrics.isBreakerOpen()))
        .with("trackedKeys", metrics.trackedKeys())
        .with("reloadsApplied", metrics.reloads(true))
        .with("reloadsRejected", metrics.reloads(false))
        .with(
            "unapplied",
            metrics.unapplied().all().entrySet().stream().map(Dashboard::unapplied).toList())
        .with("limits", names.distinct().map(name -> limit(name, rules.get(name))).toList())
        .with(
            "top",
            weir.fleet().ownView().mostRefused(any -> true, TOP_ROWS).stream()
                .map(Dashboard::row)
                .toList());
  }

  /** Looks a key up, after resetting it if asked to. */
  Json inspect(String limit, List<String> values, boolean reset) {
    Inspector inspector = new Inspector(weir);
    if (reset) {
      inspector.reset(limit, values, "the admin page", "");
    }
    return new Json()
        .with(
            "standings",
            inspector.status(limit, values).standings().stream().map(Standing::toJson).toList());
  }

  private Json limit(String name, @Nullable Rule rule) {
    LimitCounts counts = weir.metrics().of(name);
    return new Json()
        .with("name", name)
        .with("rule", rule == null ? null : rule(rule))
        .with("allowed", counts.of(Outcome.ALLOWED))
        .with("refused", counts.of(Outcome.REFUSED) + counts.of(Outcome.SHADOW_REFUSED))
        .with("degraded", counts.degraded())
        .with("allowedBySecond", history.of(name, false))
        .with("refusedBySecond", history.of(name, true));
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
        .with("plans", plans.map(Dashboard::plan).toList());
  }

  private static String plan(ResolvedPlan plan) {
    String amounts =
        plan.specs().stream()
            .filter(spec -> spec.role() != BanRole.FAILURES)
            .map(
                spec ->
                    spec.role() == BanRole.BAN
                        ? "ban " + Durations.format(spec.rate().period())
                        : spec.rate().toString())
            .collect(Collectors.joining(", "));
    return (plan.name().isEmpty() ? "" : plan.name() + ": ")
        + (amounts.isEmpty() ? "unlimited" : amounts);
  }

  private static Json redis(Latency latency, boolean breakerOpen) {
    return new Json()
        .with("up", !breakerOpen)
        .with("p50", latency.quantile(0.5))
        .with("p99", latency.quantile(0.99))
        .with("p999", latency.quantile(0.999));
  }

  private static Json unapplied(Map.Entry<String, String> entry) {
    return new Json().with("subject", entry.getKey()).with("reason", entry.getValue());
  }

  private static Json row(TopClient row) {
    return new Json()
        .with("limit", row.limit())
        .with("client", row.client())
        .with("refusals", row.refused());
  }
}
