package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.Charge;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a request its charges back if Weir refuses it at a later check, before its handler has run.
 * Otherwise one client's refused requests would spend a budget that it shares with others.
 *
 * <p>A charge to an address alone stays, since it guards the authentication that has been done. So
 * do the charges of a request that has been forwarded to another path, which a handler may have
 * done.
 */
final class EarlierCharges {
  private EarlierCharges() {}

  /** Notes that a request has paid, and how those charges that may be given back would be. */
  static void note(Call request, List<Charge> charges, Runnable refund) {
    boolean refundable = false;
    for (int i = 0; i < charges.size(); i++) {
      refundable |= !charges.get(i).isByAddress();
    }
    AppliedLimits.of(request)
        .add(charges, refundable ? refund : null, refundable ? request.rawPath() : "");
  }

  /** Gives them back, without waiting for the store. */
  static void giveBack(@Nullable Call request, Permits permits) {
    take(request, permits).forEach(Runnable::run);
  }

  /** Makes them final, since the handler is about to run. */
  static void keep(@Nullable Call request, Permits permits) {
    take(request, permits);
  }

  private static List<Runnable> take(@Nullable Call request, Permits permits) {
    try {
      return request == null ? List.of() : AppliedLimits.of(request).takeRefunds(request.rawPath());
    } catch (RuntimeException e) {
      permits.reportFault(e);
      return List.of();
    }
  }
}
