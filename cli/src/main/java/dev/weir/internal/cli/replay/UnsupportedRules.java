package dev.weir.internal.cli.replay;

import dev.weir.internal.rules.Condition;
import dev.weir.internal.rules.OutcomeMatcher;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.algorithm.Algorithm;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a rule needs that an access log does not have. */
final class UnsupportedRules {
  private UnsupportedRules() {}

  /** Why a rule cannot be replayed at all. */
  static Optional<String> fatal(Rule rule) {
    Algorithm algorithm = rule.plans().base().specs().get(0).rate().algorithm();
    if (rule.scope().routes().isEmpty()) {
      return Optional.of("it has no http route");
    }
    if (!algorithm.isTimed()) {
      return Optional.of(
          algorithm == Algorithm.STOCK ? "a log has no balances" : "a log has no durations");
    }
    if (!rule.outcomes().all().allMatch(UnsupportedRules::isToldByStatus)) {
      return Optional.of("a log has no redirect targets or exceptions");
    }
    return rule.key().sources().stream()
        .filter(UnsupportedRules::isMissing)
        .findFirst()
        .map(Object::toString)
        .or(() -> missingCondition(rule))
        .map(source -> "a log has no " + source);
  }

  /** How the replay of a rule differs from life. */
  static List<String> notes(Rule rule) {
    Stream<String> missing =
        rule.sources().stream()
            .filter(UnsupportedRules::isMissing)
            .map(
                source ->
                    "a log has no "
                        + source
                        + (rule.plans().source().filter(source::equals).isPresent()
                            ? ", so all are on the base rate"
                            : ", so that cost is 1, or its estimate"));
    Stream<String> provided =
        rule.plans().areProvided()
            ? Stream.of(
                "only the application can ask its PlanProvider, so all are on the base rate")
            : Stream.empty();
    return Stream.concat(missing, provided).toList();
  }

  private static boolean isToldByStatus(OutcomeMatcher kind) {
    return kind instanceof OutcomeMatcher.Statuses || kind instanceof OutcomeMatcher.Success;
  }

  private static Optional<String> missingCondition(Rule rule) {
    return rule.scope().when().onHeaders().stream()
        .filter(header -> !LineParser.canHave(header.name()))
        .findFirst()
        .map(Condition.Header::source);
  }

  private static boolean isMissing(ValueExtractor source) {
    return switch (source.kind()) {
      case IP, GLOBAL, PRINCIPAL, QUERY, PATH -> false;
      case HEADER -> !LineParser.canHave(source.name());
      default -> true;
    };
  }
}
