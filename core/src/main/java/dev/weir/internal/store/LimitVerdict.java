package dev.weir.internal.store;

import java.util.ArrayList;
import java.util.List;

/**
 * What one limit made of a request, however many budgets it has.
 *
 * @param claim the first of the limit's
 */
public record LimitVerdict(Claim claim, boolean fits, boolean degraded) {
  /** One for each limit of a decision, in which the claims of a limit stand together. */
  public static List<LimitVerdict> of(List<Claim> claims, List<Verdict> verdicts) {
    List<LimitVerdict> limits = new ArrayList<>(2);
    for (int i = 0; i < claims.size(); ) {
      Claim first = claims.get(i);
      String name = first.budget().name();
      boolean fits = true;
      boolean degraded = false;
      for (; i < claims.size() && claims.get(i).budget().name().equals(name); i++) {
        fits &= verdicts.get(i).fits();
        degraded |= verdicts.get(i).degraded();
      }
      limits.add(new LimitVerdict(first, fits, degraded));
    }
    return limits;
  }
}
