package dev.weir.internal.store;

import dev.weir.OnOutage;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Quota;
import dev.weir.internal.support.Quoting;
import java.util.ArrayList;
import java.util.List;

/**
 * One quota of a named limit. Each key has a tally of its own in it.
 *
 * @param id what the tallies are filed under, in both stores: {@code name:algorithm:period}
 */
public record Budget(String name, Quota quota, String id, Role role, Policy policy) {
  private static final int MOST_PER_LIMIT = 16;

  /** The budget of a limit with one quota. */
  public static Budget of(String name, Quota quota) {
    return new Budget(
        name, quota, Quoting.ascii(name) + ":" + quota.shape(), Role.RATE, Policy.USUAL);
  }

  /** The budget of a limit that spends from a stock, which has no local stand-in. */
  public static Budget ofStock(String name, String stock) {
    return new Budget(
        name, Quota.STOCK, id(stock, "stock"), Role.RATE, Policy.USUAL.with(OnOutage.DENY));
  }

  /** What a named thing of some kind is filed under. */
  public static String id(String name, String kind) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("the name of a " + kind + " must not be blank");
    }
    return Quoting.ascii(name) + ":" + kind;
  }

  /** The budget whose window is a limit's ban. It has the limit's permits, to report them. */
  public static Budget ban(Budget limit, long millis) {
    Quota whole = new Quota(Algorithm.FIXED_WINDOW, limit.quota.permits(), millis);
    return new Budget(
        limit.name, whole, Quoting.ascii(limit.name) + ":ban", Role.BAN, limit.policy);
  }

  /** Whether to find this one spent keeps the other from being charged. */
  public boolean holdsBack(Budget other) {
    return !isShadow() || (other.isShadow() && name.equals(other.name));
  }

  /** The same budget in another part. Failures are counted apart from the rate. */
  public Budget as(Role part) {
    return new Budget(name, quota, part == Role.FAILURES ? id + ":failures" : id, part, policy);
  }

  /** The same budget, enforced in another way. */
  public Budget under(Policy other) {
    if (other.lease() > 0 && !quota.algorithm().hasWindows()) {
      throw new IllegalArgumentException(
          "a lease ends with its window, so it needs fixed-window or weighted-window, not "
              + quota.algorithm());
    }
    return new Budget(name, quota, id, role, other);
  }

  /** The same tallies under another quota of the same shape. */
  public Budget with(Quota other) {
    return new Budget(name, other, id, role, policy);
  }

  /** Whether it spends from a stock. */
  public boolean isStock() {
    return quota.algorithm() == Algorithm.STOCK;
  }

  /** Whether its permits are places, which are held until a call ends. */
  public boolean isHeld() {
    return quota.algorithm() == Algorithm.CONCURRENCY;
  }

  /** Whether its callers wait their turn. */
  public boolean isPaced() {
    return quota.flow() != null && quota.flow().paces() && !isShadow();
  }

  /** Whether instances take its permits in blocks. */
  public boolean isLeased() {
    return policy.lease() > 0;
  }

  /** Whether it never refuses. */
  public boolean isShadow() {
    return policy.shadow();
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
