package dev.weir.internal.cli;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.runtime.admin.Inspector.Standing;
import dev.weir.internal.store.Role;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.support.Durations;
import java.util.List;

/** Where a key stands, in words. */
final class Standings {
  private Standings() {}

  /** What this process has counted locally says nothing of the servers. */
  static List<Standing> sure(List<Standing> standings) {
    if (standings.stream().anyMatch(each -> each.verdict().degraded())) {
      throw new StoreUnavailableException("Redis did not answer the look-up", false);
    }
    return standings;
  }

  static String line(Standing standing) {
    Verdict verdict = standing.verdict();
    String whose =
        (standing.anonymous() ? "without a key, " : "")
            + (standing.plan().isEmpty() ? "" : "plan " + standing.plan() + ", ");
    String left =
        verdict.budget().role() == Role.BAN
            ? "banned"
            : standing.what() + ": " + verdict.remaining() + " of " + verdict.limit() + " left";
    if (verdict.fits()) {
      return whose + left;
    }
    return whose
        + left
        + (verdict.retryMillis() == Verdict.NEVER
            ? ", cannot pass"
            : ", passes in " + Durations.wholeSeconds(verdict.retryMillis()) + " s");
  }
}
