package dev.weir.internal.store;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.store.algorithm.Rate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a rate that is spent from one that is only held by attempts in flight.
 *
 * <p>A limit with {@code count} charges each attempt when it begins. A second state beside each
 * rate is charged in the same step, and refunded when the attempt ends in any way. So it holds the
 * part of the rate that may still come back. It admits and refuses nothing itself: a charge that it
 * does not know of simply counts as kept.
 */
public final class InFlightCounts {
  /** The most that a caller is told to wait for attempts in flight. */
  private static final long RETRY_MILLIS = 1_000;

  /** A server that dies never ends its attempts, so after this long they count as kept. */
  private static final long MAX_FLIGHT_MILLIS = 15 * 60_000;

  private static final String SUFFIX = ":in-flight";

  private InFlightCounts() {}

  /** The spec that counts a rate's attempts in flight. */
  public static LimitSpec beside(LimitSpec rate) {
    long period = Math.min(rate.rate().period(), MAX_FLIGHT_MILLIS);
    return new LimitSpec(
        rate.name(),
        new Rate(Algorithm.ROLLING_WINDOW, Bounds.MAX_COUNT, period),
        rate.id() + SUFFIX,
        "",
        BanRole.IN_FLIGHT,
        rate.options().alertingAt(List.of()));
  }

  /**
   * If a decision was refused only because of attempts in flight, the request for a count of those
   * attempts; else null.
   */
  public static @Nullable PermitRequest awaited(
      List<PermitRequest> requests, List<LimitResult> results) {
    PermitRequest awaited = null;
    for (int i = 0; i < results.size(); i++) {
      if (!results.get(i).allowed()) {
        awaited = holding(i, requests, results);
        if (awaited == null) {
          return null;
        }
      }
    }
    return awaited;
  }

  /** The same results, with a short wait for each rate that attempts in flight may leave free. */
  public static List<LimitResult> withShortWaits(
      List<PermitRequest> requests, List<LimitResult> results) {
    List<LimitResult> revised = results;
    for (int i = 0; i < results.size(); i++) {
      if (!results.get(i).fits() && holding(i, requests, results) != null) {
        revised = new ArrayList<>(revised);
        revised.set(i, results.get(i).retryWithin(RETRY_MILLIS));
      }
    }
    return revised;
  }

  /** The count of the attempts without which a refused request would fit, if there is one. */
  private static @Nullable PermitRequest holding(
      int refused, List<PermitRequest> requests, List<LimitResult> results) {
    PermitRequest request = requests.get(refused);
    LimitResult refusal = results.get(refused);
    for (int i = refused + 1; i < requests.size(); i++) {
      PermitRequest count = requests.get(i);
      if (count.spec().countsInFlight()
          && count.key().equals(request.key())
          && count.spec().id().equals(request.spec().id() + SUFFIX)) {
        long inFlight = results.get(i).used();
        boolean mayFit = inFlight > 0 && refusal.balance() + inFlight >= request.cost();
        return mayFit && refusal.retryMillis() != LimitResult.NEVER && !refusal.isUnavailable()
            ? count
            : null;
      }
    }
    return null;
  }
}
