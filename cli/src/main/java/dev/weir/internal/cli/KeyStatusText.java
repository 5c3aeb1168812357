package dev.weir.internal.cli;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.runtime.admin.Standing;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.support.Durations;
import java.util.List;

/** Where a key stands, in words. */
final class KeyStatusText {
  static final String PROVIDED =
      "The application's PlanProvider may give this key another plan or billing day, which only a server knows.";

  private KeyStatusText() {}

  /** What this process has counted locally says nothing of the servers. */
  static List<Standing> sure(List<Standing> standings) {
    if (standings.stream().anyMatch(each -> each.result().degraded())) {
      throw new StoreUnavailableException("Redis did not answer the look-up", false);
    }
    return standings;
  }

  static String line(Standing standing) {
    LimitResult result = standing.result();
    String whose =
        (standing.anonymous() ? "without a key, " : "")
            + (standing.plan().isEmpty() ? "" : "plan " + standing.plan() + ", ");
    String left =
        result.spec().role() == BanRole.BAN
            ? "banned"
            : standing.what() + ": " + result.remaining() + " of " + result.limit() + " left";
    if (result.fits()) {
      return whose + left;
    }
    return whose
        + left
        + (result.retryMillis() == LimitResult.NEVER
            ? ", cannot pass"
            : ", passes in " + Durations.wholeSeconds(result.retryMillis()) + " s");
  }
}
