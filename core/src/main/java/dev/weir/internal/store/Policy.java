package dev.weir.internal.store;

import dev.weir.OnOutage;

/**
 * How the budgets of a limit are enforced.
 *
 * @param shadow counted as if enforced, but never refusing
 * @param instances how many share the limit, and so divide it when each counts for itself
 */
public record Policy(boolean shadow, OnOutage onOutage, int instances) {
  public static final Policy USUAL = new Policy(false, OnOutage.LOCAL, 1);
  public static final int MOST_INSTANCES = 1_000_000;
}
