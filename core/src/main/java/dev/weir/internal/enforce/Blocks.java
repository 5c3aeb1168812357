package dev.weir.internal.enforce;

import dev.weir.WeirListener.Outcome;
import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.internal.enforce.plan.Overlay;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.rules.RefusalFormat;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.ValueExtractor;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns blocked clients away on every route, before any limit is charged. A blocked key that only
 * its limit's own routes or methods have, as in a body, is refused by that limit instead.
 */
public final class Blocks {
  /** What a request from a blocked address is counted under, as if it were a limit. */
  public static final String OF_ADDRESSES = "(blocked)";

  private static final Set<ValueExtractor.Kind> ONLY_ON_OWN_ROUTES =
      EnumSet.of(
          ValueExtractor.Kind.PATH,
          ValueExtractor.Kind.FORM,
          ValueExtractor.Kind.JSON,
          ValueExtractor.Kind.ARG,
          ValueExtractor.Kind.GLOBAL);

  private final Permits permits;
  private final Function<String, @Nullable Rule> limits;
  private final Metrics metrics;

  /** Takes what finds a limit by its name, be it in the rules or in an annotation. */
  public Blocks(Permits permits, Function<String, @Nullable Rule> limits, Metrics metrics) {
    this.permits = permits;
    this.limits = limits;
    this.metrics = metrics;
  }

  /** The 403 for a request, or null if its client is not blocked. */
  @Nullable Permit refusal(Call call, InvocationContext request) {
    Overlay overlay = permits.plans.overlay();
    try {
      return overlay.hasBlocks() ? refusal(call, request, overlay) : null;
    } catch (RuntimeException e) {
      permits.reportFault(e);
      return null;
    }
  }

  private @Nullable Permit refusal(Call call, InvocationContext request, Overlay overlay) {
    if (overlay.blocksAddressOf(request)) {
      return refuse(call, request, OF_ADDRESSES, String.valueOf(request.client()));
    }
    List<String> names = overlay.limitsWithBlocks();
    for (int i = 0; i < names.size(); i++) {
      Rule rule = limits.apply(names.get(i));
      String key = rule == null ? null : keyOf(rule, request, call);
      if (key != null && overlay.blocks(names.get(i), key)) {
        return refuse(call, request, names.get(i), key);
      }
    }
    return null;
  }

  /** A request's key under a limit, if it can be told on any route, and at this point. */
  public static @Nullable String keyOf(Rule rule, InvocationContext request, Call call) {
    List<ValueExtractor> sources = rule.key().sources();
    for (int i = 0; i < sources.size(); i++) {
      ValueExtractor.Kind kind = sources.get(i).kind();
      if (ONLY_ON_OWN_ROUTES.contains(kind) || (kind.isLate() && call.isBeforeAuthentication())) {
        return null;
      }
    }
    return rule.key().ifPresentIn(request);
  }

  private @Nullable Permit refuse(Call call, InvocationContext request, String limit, String key) {
    if (permits.settings().exemptions().coverRoute(request)) {
      return null;
    }
    metrics.decided(limit, key, Outcome.REFUSED, false, null);
    return new IssuedPermit(
        Map.of(),
        RefusalReason.blocked(limit).respond(RefusalFormat.USUAL, permits.settings(), call));
  }
}
