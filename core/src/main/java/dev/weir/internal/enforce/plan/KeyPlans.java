package dev.weir.internal.enforce.plan;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.ResolvedKey;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rates that a key has now. The rules name its plan, the application's provider may give
 * it another, and an operator's change has the last word.
 */
public record KeyPlans(ProvidedPlans provided, Supplier<Overlay> overlays) {
  /** Makes some that no operator changes. */
  public KeyPlans(ProvidedPlans provided) {
    this(provided, () -> Overlay.NONE);
  }

  /** The changes in force. */
  public Overlay overlay() {
    return overlays.get();
  }

  /**
   * What a caller owes a limit before {@link #apply}, or null if nothing.
   *
   * @throws InvalidKeyException if the key cannot be determined, and the limit may refuse
   */
  public @Nullable Charge charge(Rule rule, InvocationContext invocation) {
    LimitOverlay changed = overlay().of(rule.name());
    if (changed == null) {
      return rule.charge(invocation);
    }
    return rule.chargeOnAnyPlan(
        invocation, changed.mode == null ? rule.isShadow() : changed.mode != Mode.ENFORCE);
  }

  /** The plan of a key that comes without a request. It may wait for the provider. */
  public ResolvedPlan of(Rule rule, ResolvedKey key) {
    return overlay().revise(rule, key.key(), provided.of(rule, key));
  }

  /**
   * The charges under their keys' plans, less those that are unlimited. It may wait for the
   * provider.
   */
  public List<Charge> apply(List<Charge> charges, @Nullable Call request) {
    return revise(provided.apply(charges, request));
  }

  /** Like {@link #apply}, without blocking. */
  public CompletableFuture<List<Charge>> applyAsync(List<Charge> charges, @Nullable Call request) {
    return provided.applyAsync(charges, request).thenApply(this::revise);
  }

  private List<Charge> revise(List<Charge> charges) {
    Overlay overlay = overlay();
    if (!overlay.changesLimits() && allAreLimited(charges)) {
      return charges;
    }
    List<Charge> revised = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      ResolvedPlan plan = overlay.revise(charge.rule(), charge.key(), charge.plan());
      if (!plan.specs().isEmpty()) {
        revised.add(charge.under(plan));
      }
    }
    return revised;
  }

  private static boolean allAreLimited(List<Charge> charges) {
    for (int i = 0; i < charges.size(); i++) {
      if (charges.get(i).plan().specs().isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
