package dev.weir.internal.config;

import dev.weir.OnOutage;
import dev.weir.internal.config.yaml.ConfigNode;
import dev.weir.internal.config.yaml.ConfigSection;
import dev.weir.internal.rules.Plans;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.key.KeyResolver;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.LimitOptions;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.support.Counts;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Quoting;
import dev.weir.internal.support.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Reads how much a limit allows: its rate, its plans, and the way they are counted. */
final class PlanReader {
  private final String name;
  private final ConfigSection limit;
  private final RateReader rateReader;
  private final OptionalLong ban;
  private final LimitOptions options;

  PlanReader(String name, ConfigSection limit) {
    this.name = name;
    this.limit = limit;
    this.rateReader = new RateReader(limit);
    this.ban =
        limit
            .parse("ban", text -> OptionalLong.of(Bounds.millis("ban", Durations.parse(text))))
            .orElse(OptionalLong.empty());
    this.options =
        new LimitOptions(
            limit.parse("shadow", Spelling::yesOrNo).orElse(false),
            limit.choose("on-outage", OnOutage.values()).orElse(OnOutage.LOCAL),
            limit
                .parse("instances", text -> Counts.between(1, LimitOptions.MAX_INSTANCES, text))
                .orElse(1),
            limit.parse("lease", text -> Bounds.count("lease", Counts.parse(text))).orElse(0L),
            limit.parse("outbound", Spelling::yesOrNo).orElse(false));
  }

  /** Gives nothing if the base rate is missing or a mistake. */
  Optional<Plans> read(KeyResolver key) {
    if (limit.has("stock")) {
      return stock();
    }
    Optional<ResolvedPlan> base = limit.read(rateReader.amountKey(), rates -> plan("", rates));
    Map<String, ResolvedPlan> named = limit.read("plans", this::named).orElse(Map.of());
    limit.require(
        limit.has(rateReader.amountKey()),
        rateReader.amountKey(),
        "limit " + Quoting.quote(name) + " needs " + rateReader.amountHint());
    limit.require(
        limit.has("plan") || !limit.has("plans"), "plans", "plans needs plan, to choose one");
    limit.require(
        limit.has("plans") || !limit.has("plan"), "plan", "plan needs plans, to choose from");
    limit.require(
        !limit.has("time-zone")
            || Stream.concat(base.stream(), named.values().stream())
                .flatMap(plan -> plan.specs().stream())
                .anyMatch(spec -> spec.rate().calendar() != null),
        "time-zone",
        "time-zone goes with a rate per day or per month");
    if (limit.value("plan") instanceof ConfigNode.Mapping) {
      Map<String, String> byKey =
          limit.read("plan", map -> byKey(map, key, named)).orElse(Map.of());
      return base.map(plan -> new Plans(plan, named, Optional.empty(), byKey));
    }
    Optional<ValueExtractor> source = limit.parse("plan", ValueExtractor::parse);
    Map<String, ResolvedPlan> asRead = PlanMaps.asReadFrom(source, named, limit);
    return base.map(plan -> new Plans(plan, asRead, source, Map.of()));
  }

  private Optional<Plans> stock() {
    for (String key :
        "rate algorithm time-zone plan plans ban shadow on-outage instances lease outbound"
            .split(" ", -1)) {
      limit.require(!limit.has(key), key, "a limit that spends from a stock cannot have " + key);
    }
    return limit.parse(
        "stock", stock -> Plans.of(new ResolvedPlan("", List.of(LimitSpec.ofStock(name, stock)))));
  }

  private Map<String, ResolvedPlan> named(ConfigNode map) {
    Map<String, ResolvedPlan> plans = new HashMap<>();
    map.asMap(Plans::fold, rates -> rates)
        .forEach(
            (plan, rates) -> {
              boolean unlimited =
                  rates instanceof ConfigNode.Text text
                      && Spelling.keyword(text.text()).equals("unlimited");
              plans.put(
                  plan,
                  unlimited
                      ? new ResolvedPlan(plan, List.of())
                      : rates.check(() -> plan(plan, rates)));
            });
    return plans;
  }

  private Map<String, String> byKey(
      ConfigNode map, KeyResolver key, Map<String, ResolvedPlan> named) {
    return PlanMaps.byKey(
        map,
        key,
        plan -> {
          String chosen = plan.as(Plans::fold);
          if (limit.isSound() && !named.containsKey(chosen)) {
            throw plan.mistake(Spelling.unknown("plan", chosen, named.keySet()));
          }
          return chosen;
        });
  }

  private ResolvedPlan plan(String plan, ConfigNode rates) {
    List<LimitSpec> specs =
        LimitSpec.of(name, rateReader.read(rates)).stream()
            .map(spec -> spec.under(options))
            .toList();
    return ResolvedPlan.of(plan, specs, ban, countsOutcomes());
  }

  private boolean countsOutcomes() {
    return limit.has("count") && !limit.value("count").items().isEmpty();
  }
}
