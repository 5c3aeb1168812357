package dev.weir.internal.rules;

import dev.weir.internal.rules.key.Caller;
import dev.weir.internal.store.Claim;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one request or call owes to one limit. */
public record Charge(Rule rule, Caller caller, String key, Plan plan, Price price, long cost) {
  /** Adds its claims to a decision. */
  public void claim(List<Claim> claims) {
    plan.claim(key, cost, claims);
  }

  /** Whether it may change once the outcome is known. */
  public boolean isProvisional() {
    return !rule.counted().isEmpty() || price.isRevised();
  }

  /** The rest of it, once some has been paid; null if nothing is left. */
  public @Nullable Charge less(long paid) {
    return paid >= cost ? null : new Charge(rule, caller, key, plan, price, cost - paid);
  }

  /** Whether the other asks the same of the same limit. */
  public boolean repeats(Charge other) {
    return cost == other.cost
        && key.equals(other.key)
        && rule.definition().equals(other.rule.definition());
  }
}
