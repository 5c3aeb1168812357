package dev.weir.internal.store;

import dev.weir.OnOutage;

/**
 * How the rates of a limit are enforced.
 *
 * @param shadow counted as if enforced, but never refusing
 * @param instances how many share the limit, and so divide it when each counts for itself
 * @param lease the most permits to take from Redis in one block; zero for no leasing
 */
public record LimitOptions(boolean shadow, OnOutage onOutage, int instances, long lease) {
  public static final LimitOptions DEFAULT = new LimitOptions(false, OnOutage.LOCAL, 1, 0);
  public static final int MAX_INSTANCES = 1_000_000;

  /** The same with another outage policy. */
  public LimitOptions with(OnOutage other) {
    return new LimitOptions(shadow, other, instances, lease);
  }

  /** The same, shared by another number of instances. */
  public LimitOptions withInstances(int other) {
    return new LimitOptions(shadow, onOutage, other, lease);
  }

  /** The same with another size of block. */
  public LimitOptions withLease(long other) {
    return new LimitOptions(shadow, onOutage, instances, other);
  }
}
