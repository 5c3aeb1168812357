package dev.weir.internal.rules;

import dev.weir.internal.rules.key.Caller;
import dev.weir.internal.rules.key.Key;
import dev.weir.internal.rules.key.Normalization;
import dev.weir.internal.rules.key.Source;
import dev.weir.internal.rules.key.Subject;
import dev.weir.internal.rules.key.Unreadable;
import dev.weir.internal.store.Budget;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One named limit: where it applies, whom it counts, and how much it allows.
 *
 * @param counted the outcomes that keep their charge; if there is none, all do
 * @param definition equal for two rules that count alike, even in two copies of Weir
 * @param late whether it reads something that the application provides
 */
public record Rule(
    String name,
    Scope scope,
    Key key,
    Plans plans,
    Prices prices,
    List<Counted> counted,
    String definition,
    boolean late) {

  /** Makes a rule. */
  public static Rule of(
      String name, Scope scope, Key key, Plans plans, Prices prices, List<Counted> counted) {
    List<Budget> rates = plans.base().budgets().stream().filter(b -> b.role().isRate()).toList();
    String definition =
        name
            + " "
            + rates.stream().map(Budget::quota).toList()
            + " by "
            + key
            + (rates.stream().anyMatch(Budget::isShadow) ? " in shadow" : "");
    boolean late = sources(key, plans, prices).anyMatch(source -> source.kind().isLate());
    return new Rule(name, scope, key, plans, prices, counted, definition, late);
  }

  /** A limit that applies only where code asks it. */
  public static Rule of(String name, List<Budget> budgets) {
    Key key = new Key(name, List.of(Source.IP), Normalization.NONE, Key.IfMissing.IP);
    return of(name, Scope.NOWHERE, key, Plans.of(new Plan("", budgets)), Prices.ONE, List.of());
  }

  /** All that it reads from a caller. */
  public List<Source> sources() {
    return sources(key, plans, prices).toList();
  }

  /** Whether work that ends so keeps its charge. */
  public boolean counts(Outcome outcome) {
    return counted.isEmpty() || counted.stream().anyMatch(kind -> kind.includes(outcome));
  }

  /** Whether it never refuses. */
  public boolean isShadow() {
    return plans.base().budgets().get(0).isShadow();
  }

  /**
   * What a caller owes, or null if the limit does not apply to the caller.
   *
   * @throws Unreadable if that cannot be told, unless this is a shadow
   */
  public @Nullable Charge charge(Caller caller) {
    try {
      Subject subject = scope.includes(caller) ? key.of(caller) : null;
      if (subject == null || scope.exemptions().coverKey(subject.value())) {
        return null;
      }
      Plan plan = plans.choose(subject, caller);
      Price price = prices.of(caller);
      return plan.budgets().isEmpty()
          ? null
          : new Charge(this, caller, subject.key(), plan, price, price.of(caller));
    } catch (Unreadable e) {
      if (isShadow()) {
        return null;
      }
      throw e;
    }
  }

  /** The plan of a subject that code has named, with no request to read one from. */
  public Plan plan(Subject subject) {
    return scope.exemptions().coverKey(subject.value())
        ? new Plan("", List.of())
        : plans.choose(subject, null);
  }

  private static Stream<Source> sources(Key key, Plans plans, Prices prices) {
    return Stream.of(key.sources().stream(), plans.source().stream(), prices.sources())
        .flatMap(sources -> sources);
  }
}
