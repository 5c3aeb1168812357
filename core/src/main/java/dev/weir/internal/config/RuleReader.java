package dev.weir.internal.config;

import dev.weir.internal.config.yaml.Section;
import dev.weir.internal.config.yaml.Value;
import dev.weir.internal.rules.Context;
import dev.weir.internal.rules.Counted;
import dev.weir.internal.rules.Exemptions;
import dev.weir.internal.rules.MethodPattern;
import dev.weir.internal.rules.Plans;
import dev.weir.internal.rules.Price;
import dev.weir.internal.rules.Prices;
import dev.weir.internal.rules.Route;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Scope;
import dev.weir.internal.rules.key.Key;
import dev.weir.internal.rules.key.Normalization;
import dev.weir.internal.rules.key.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one limit, wherever it was written. */
final class RuleReader {
  static final List<String> KEYS =
      List.of(
          ("http methods context exempt rate algorithm time-zone key normalize on-missing-key cost"
                  + " plan plans count ban shadow on-outage instances lease"
                  + " burst max-wait max expire-after stock")
              .split(" "));

  private static final int MOST_SOURCES = 8;

  private RuleReader() {}

  /** Gives nothing if the section has a mistake. */
  static Optional<Rule> read(String name, Section limit) {
    Key key =
        new Key(
            name,
            limit.read("key", RuleReader::sources).orElse(List.of(Source.IP)),
            limit.choose("normalize", Normalization.values()).orElse(Normalization.NONE),
            limit.choose("on-missing-key", Key.IfMissing.values()).orElse(Key.IfMissing.IP));
    Scope scope =
        new Scope(
            limit.parseList("http", Route::parse),
            limit.parseList("methods", MethodPattern::parse),
            limit.parse("context", text -> new Context(name, text)),
            limit
                .read("exempt", list -> ExemptionReader.read(list, Optional.of(key)))
                .orElse(Exemptions.NONE));
    Prices prices = limit.read("cost", RuleReader::prices).orElse(Prices.ONE);
    List<Counted> counted = limit.parseList("count", Counted::parse);
    Optional<Plans> plans = new PlanReader(name, limit).read(key);
    Optional<Rule> rule = plans.map(each -> Rule.of(name, scope, key, each, prices, counted));
    rule.ifPresent(each -> checkFit(each, limit));
    return rule.filter(each -> limit.isSound());
  }

  /** Checks that what a limit reads is there to be read wherever it applies. */
  private static void checkFit(Rule rule, Section limit) {
    List<Route> routes = rule.scope().routes();
    for (Source source : rule.sources()) {
      String where = rule.key().sources().contains(source) ? "key" : "http";
      Source.Kind kind = source.kind();
      limit.require(
          kind != Source.Kind.ARG || routes.isEmpty(),
          where,
          "an HTTP request has no arguments; arg: is a key for methods");
      limit.require(
          (kind != Source.Kind.JSON && kind != Source.Kind.PATH) || !routes.isEmpty(),
          where,
          source + " is read only by a limit with http; for a method use arg:");
      String variable = "{" + source.name() + "}";
      limit.require(
          kind != Source.Kind.PATH
              || routes.stream().allMatch(route -> route.segments().contains(variable)),
          where,
          source + " needs " + variable + " in each of the limit's routes");
    }
    limit.require(
        !limit.has("lease")
            || !(limit.has("count")
                || limit.has("ban")
                || rule.isShadow()
                || rule.prices().areRevised()),
        "lease",
        "leased permits are handed out unseen by Redis, so lease cannot go with count, ban, shadow or a cost from an attribute");
    limit.require(
        !routes.isEmpty() || rule.counted().stream().allMatch(Counted.Thrown.class::isInstance),
        "count",
        "only a limit with http sees statuses and redirects; for a method count an exception");
  }

  private static List<Source> sources(Value list) {
    List<Source> sources = list.asList(Source::parse);
    if (sources.isEmpty() || sources.size() > MOST_SOURCES) {
      throw list.mistake("a key has from 1 to " + MOST_SOURCES + " sources");
    }
    return sources;
  }

  private static Prices prices(Value cost) {
    return cost instanceof Value.Mapping
        ? new Prices(Price.ONE, cost.asMap(Route::parse, price -> price.as(Price::parse)))
        : new Prices(cost.as(Price::parse), Map.of());
  }
}
