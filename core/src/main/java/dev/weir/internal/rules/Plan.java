package dev.weir.internal.rules;

import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * What one class of callers is allowed.
 *
 * @param name empty for a limit's base rate
 * @param budgets none if it is unlimited; else the rates, and then what a ban needs
 */
public record Plan(String name, List<Budget> budgets) {
  /**
   * Makes a plan from its rates.
   *
   * @param ban its length in milliseconds
   * @param afterFailures whether only charges that were kept lead to the ban
   */
  public static Plan of(String name, List<Budget> rates, OptionalLong ban, boolean afterFailures) {
    if (ban.isEmpty() || rates.isEmpty()) {
      return new Plan(name, rates);
    }
    List<Budget> budgets = new ArrayList<>(afterFailures ? rates : List.of());
    rates.forEach(rate -> budgets.add(rate.as(afterFailures ? Role.FAILURES : Role.RATE_WITH_BAN)));
    budgets.add(Budget.ban(rates.get(0), ban.getAsLong()));
    return new Plan(name, List.copyOf(budgets));
  }

  /** Adds what a key owes to a decision. */
  public void claim(String key, long cost, List<Claim> claims) {
    for (Budget budget : budgets) {
      new Claim(budget, key, budget.role() == Role.BAN ? budget.quota().permits() : cost)
          .addTo(claims);
    }
  }
}
