package dev.weir.internal.rules;

import dev.weir.internal.key.Key;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import java.util.List;

/**
 * One named limit: where it applies, whom it counts, and how much it allows.
 *
 * @param definition equal for two rules that count alike, even in two copies of Weir
 */
public record Rule(String name, Scope scope, Key key, List<Budget> budgets, String definition) {

  /** Makes a rule. */
  public static Rule of(String name, Scope scope, Key key, List<Budget> budgets) {
    String definition = name + " " + budgets.stream().map(Budget::quota).toList() + " by " + key;
    return new Rule(name, scope, key, budgets, definition);
  }

  /** Adds what a caller asks of this limit to a decision. */
  public void claim(String callerKey, long cost, List<Claim> claims) {
    for (Budget budget : budgets) {
      new Claim(budget, callerKey, cost).addTo(claims);
    }
  }
}
