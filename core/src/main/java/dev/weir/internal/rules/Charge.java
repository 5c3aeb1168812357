package dev.weir.internal.rules;

import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one request or call owes to one limit.
 *
 * @param caller kept only if the cost is read from it again after the work
 */
public record Charge(
    Rule rule,
    @Nullable InvocationContext caller,
    String key,
    ResolvedPlan plan,
    Cost costSource,
    long cost) {
  /** The permit requests of one decision that makes all these charges. */
  public static List<PermitRequest> requests(List<Charge> charges) {
    List<PermitRequest> requests = new ArrayList<>(4);
    charges.forEach(charge -> charge.plan.addRequests(charge.key, charge.cost, requests));
    return requests;
  }

  /** Whether it may change once the outcome is known. */
  public boolean isProvisional() {
    return !rule.counted().isEmpty() || costSource.isRevised();
  }

  /** Whether it is to one rate, and nothing about it depends on how the work ends. */
  public boolean needsNoReservation() {
    return plan.specs().size() == 1 && !plan.specs().get(0).isConcurrency() && !isProvisional();
  }

  /** The rest of it, once some has been paid; null if nothing is left. */
  public @Nullable Charge less(long paid) {
    return paid >= cost ? null : new Charge(rule, caller, key, plan, costSource, cost - paid);
  }

  /** Whether the other asks the same of the same limit. */
  public boolean repeats(Charge other) {
    return cost == other.cost
        && key.equals(other.key)
        && rule.definition().equals(other.rule.definition());
  }
}
