package dev.weir.internal.store;

import dev.weir.OnOutage;
import java.util.List;

/**
 * How the rates of a limit are enforced.
 *
 * @param shadow counted as if enforced, but never refusing
 * @param instances above 1, the least number of equal parts into which an outage divides it
 * @param alertAt the percentages of use that listeners are told of, in rising order
 * @param outbound guarding calls to someone else's API, which are not the client's concern
 */
public record LimitOptions(
    boolean shadow,
    OnOutage onOutage,
    int instances,
    Leasing lease,
    List<Integer> alertAt,
    boolean outbound) {
  public static final LimitOptions DEFAULT =
      new LimitOptions(false, OnOutage.LOCAL, 1, Leasing.NONE, List.of(), false);
  public static final int MAX_INSTANCES = 1_000_000;

  /** The same with another outage policy. */
  public LimitOptions with(OnOutage other) {
    return new LimitOptions(shadow, other, instances, lease, alertAt, outbound);
  }

  /** The same, shared by another number of instances. */
  public LimitOptions withInstances(int other) {
    return new LimitOptions(shadow, onOutage, other, lease, alertAt, outbound);
  }

  /** The same, leased in another way. */
  public LimitOptions withLease(Leasing other) {
    return new LimitOptions(shadow, onOutage, instances, other, alertAt, outbound);
  }

  /** The same as a shadow, which is never leased, or as a limit that is enforced. */
  public LimitOptions asShadow(boolean other) {
    return new LimitOptions(
        other, onOutage, instances, other ? Leasing.NONE : lease, alertAt, outbound);
  }

  /** The same with other thresholds. */
  public LimitOptions alertingAt(List<Integer> percentages) {
    return new LimitOptions(shadow, onOutage, instances, lease, percentages, outbound);
  }
}
