package dev.weir.internal.store;

import dev.weir.OnOutage;

/**
 * How the budgets of a limit are enforced.
 *
 * @param shadow counted as if enforced, but never refusing
 * @param instances how many share the limit, and so divide it when each counts for itself
 * @param lease the most permits to take from Redis in one block; zero for no leasing
 */
public record Policy(boolean shadow, OnOutage onOutage, int instances, long lease) {
  public static final Policy USUAL = new Policy(false, OnOutage.LOCAL, 1, 0);
  public static final int MOST_INSTANCES = 1_000_000;

  /** The same with another outage policy. */
  public Policy with(OnOutage other) {
    return new Policy(shadow, other, instances, lease);
  }

  /** The same, shared by another number of instances. */
  public Policy withInstances(int other) {
    return new Policy(shadow, onOutage, other, lease);
  }

  /** The same with another size of block. */
  public Policy withLease(long other) {
    return new Policy(shadow, onOutage, instances, other);
  }
}
