package dev.weir.internal.store;

import dev.weir.OnOutage;

/**
 * How the rates of a limit are enforced.
 *
 * @param shadow counted as if enforced, but never refusing
 * @param instances how many share the limit, and so divide it when each counts for itself
 * @param lease the most permits to take from Redis in one block; zero for no leasing
 * @param outbound guarding calls to someone else's API, which are not the client's concern
 */
public record LimitOptions(
    boolean shadow, OnOutage onOutage, int instances, long lease, boolean outbound) {
  public static final LimitOptions DEFAULT = new LimitOptions(false, OnOutage.LOCAL, 1, 0, false);
  public static final int MAX_INSTANCES = 1_000_000;

  /** The same with another outage policy. */
  public LimitOptions with(OnOutage other) {
    return new LimitOptions(shadow, other, instances, lease, outbound);
  }

  /** The same, shared by another number of instances. */
  public LimitOptions withInstances(int other) {
    return new LimitOptions(shadow, onOutage, other, lease, outbound);
  }

  /** The same with another size of block. */
  public LimitOptions withLease(long other) {
    return new LimitOptions(shadow, onOutage, instances, other, outbound);
  }
}
