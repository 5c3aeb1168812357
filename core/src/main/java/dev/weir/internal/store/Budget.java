package dev.weir.internal.store;

import dev.weir.internal.algorithm.Quota;
import dev.weir.internal.text.Quoting;
import java.util.ArrayList;
import java.util.List;

/**
 * One quota of a named limit. Each key has a tally of its own in it.
 *
 * @param id what the tallies are filed under, in both stores: {@code name:algorithm:period}
 */
public record Budget(String name, Quota quota, String id) {
  private static final int MOST_PER_LIMIT = 16;

  /** The budget of a limit with one quota. */
  public static Budget of(String name, Quota quota) {
    return new Budget(name, quota, Quoting.ascii(name) + ":" + quota.shape());
  }

  /** The budgets of a limit, whose quotas must not share a tally. */
  public static List<Budget> of(String name, List<Quota> quotas) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("a limit's name must not be blank");
    }
    if (quotas.isEmpty() || quotas.size() > MOST_PER_LIMIT) {
      throw new IllegalArgumentException(
          "limit " + Quoting.quote(name) + " needs from 1 to " + MOST_PER_LIMIT + " rates");
    }
    List<Budget> budgets = new ArrayList<>();
    for (Quota quota : quotas) {
      for (Budget other : budgets) {
        if (other.quota.shape().equals(quota.shape())) {
          throw new IllegalArgumentException(
              "limit %s has two rates with the same algorithm and period, %s and %s; keep one"
                  .formatted(Quoting.quote(name), other.quota, quota));
        }
      }
      budgets.add(of(name, quota));
    }
    return List.copyOf(budgets);
  }
}
