package dev.weir.internal.config;

import dev.weir.internal.algorithm.Algorithm;
import dev.weir.internal.algorithm.Quota;
import dev.weir.internal.key.Key;
import dev.weir.internal.key.Source;
import dev.weir.internal.rules.MethodPattern;
import dev.weir.internal.rules.Rates;
import dev.weir.internal.rules.Route;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Scope;
import dev.weir.internal.store.Budget;
import dev.weir.internal.text.Quoting;
import dev.weir.internal.text.Spelling;
import dev.weir.internal.yaml.Section;
import dev.weir.internal.yaml.Value;
import java.util.List;
import java.util.Optional;

/** Reads one limit, wherever it was written. */
final class RuleReader {
  static final List<String> KEYS =
      List.of("http", "methods", "context", "rate", "algorithm", "key");

  private RuleReader() {}

  /** Gives nothing if the section has a mistake. */
  static Optional<Rule> read(String name, Section limit) {
    Scope scope =
        new Scope(
            limit.parseList("http", Route::parse),
            limit.parseList("methods", MethodPattern::parse),
            limit.parse("context", Scope::parseContext));
    Algorithm algorithm =
        limit
            .parse(
                "algorithm",
                text -> Spelling.choose("algorithm", text, List.of(Algorithm.values())))
            .orElse(Algorithm.WEIGHTED_WINDOW);
    List<Budget> budgets =
        limit.read("rate", rates -> Budget.of(name, quotas(rates, algorithm))).orElse(List.of());
    Key key = new Key(name, limit.parse("key", Source::parse).orElse(Source.IP));
    limit.require(
        limit.has("rate"), "rate", "limit " + Quoting.quote(name) + " needs a rate, as in 100/min");
    limit.require(
        scope.routes().isEmpty() || !key.needs(Source.Need.ARGUMENTS),
        "key",
        "an HTTP request has no arguments; arg: is a key for methods");
    return limit.isSound() ? Optional.of(Rule.of(name, scope, key, budgets)) : Optional.empty();
  }

  private static List<Quota> quotas(Value rates, Algorithm algorithm) {
    List<String> texts = rates.asList(text -> text);
    for (int i = 1; i < texts.size(); i++) {
      if (texts.get(i - 1).matches("\\d+") && texts.get(i).matches("\\d{3}(\\D.*)?")) {
        throw rates
            .items()
            .get(i)
            .mistake(
                "inside brackets a comma separates rates, so %s,%s is two; drop the comma"
                    .formatted(texts.get(i - 1), texts.get(i)));
      }
    }
    return rates.asList(text -> Rates.parse(text, algorithm));
  }
}
