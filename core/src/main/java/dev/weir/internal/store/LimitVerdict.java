package dev.weir.internal.store;

import java.util.ArrayList;
import java.util.List;

/**
 * What one limit made of a request, however many budgets it has.
 *
 * @param request the first of the limit's
 */
public record LimitVerdict(PermitRequest request, boolean fits, boolean degraded) {
  /** One for each limit of a decision, in which the requests of a limit stand together. */
  public static List<LimitVerdict> of(List<PermitRequest> requests, List<LimitResult> results) {
    List<LimitVerdict> limits = new ArrayList<>(2);
    for (int i = 0; i < requests.size(); ) {
      PermitRequest first = requests.get(i);
      String name = first.spec().name();
      boolean fits = true;
      boolean degraded = false;
      for (; i < requests.size() && requests.get(i).spec().name().equals(name); i++) {
        fits &= results.get(i).fits();
        degraded |= results.get(i).degraded();
      }
      limits.add(new LimitVerdict(first, fits, degraded));
    }
    return limits;
  }
}
