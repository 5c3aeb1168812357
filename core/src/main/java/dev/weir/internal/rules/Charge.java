package dev.weir.internal.rules;

import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.store.PermitRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one request or call owes to one limit. */
public record Charge(
    Rule rule, InvocationContext caller, String key, Plan plan, Cost costSource, long cost) {
  /** Adds its requests to a decision. */
  public void addRequests(List<PermitRequest> requests) {
    plan.addRequests(key, cost, requests);
  }

  /** Whether it may change once the outcome is known. */
  public boolean isProvisional() {
    return !rule.counted().isEmpty() || costSource.isRevised();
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
