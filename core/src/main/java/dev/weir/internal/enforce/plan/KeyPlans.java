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
    boolean lenient = changed.mode == null ? rule.isShadow() : changed.mode != Mode.ENFORCE;
    return rule.charge(invocation, lenient, changed::names);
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

  /** A charge under its key's final plan, once any provider has had its say. */
  @SuppressWarnings("ReferenceEquality") // most plans stay as they are, and need no new charge
  public Charge ranked(Charge charge) {
    ResolvedPlan plan = overlay().revise(charge.rule(), charge.key(), charge.plan());
    return (plan == charge.plan() ? charge : charge.under(plan)).withinPlan();
  }

  /** The list is copied only from the first charge on that changes. */
  @SuppressWarnings("ReferenceEquality")
  private List<Charge> revise(List<Charge> charges) {
    List<Charge> revised = charges;
    for (int i = 0; i < charges.size(); i++) {
      Charge charge = ranked(charges.get(i));
      boolean limited = !charge.plan().specs().isEmpty();
      if (revised == charges && !(limited && charge == charges.get(i))) {
        revised = new ArrayList<>(charges.subList(0, i));
      }
      if (revised != charges && limited) {
        revised.add(charge);
      }
    }
    return revised;
  }
}
