package dev.weir.internal.rules;

import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.rules.key.ValueExtractor;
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
    ResolvedKey resolved,
    ResolvedPlan plan,
    Cost costSource,
    long cost) {
  /** The permit requests of one decision that makes all these charges. */
  public static List<PermitRequest> requests(List<Charge> charges) {
    List<PermitRequest> requests = new ArrayList<>(4);
    charges.forEach(charge -> charge.plan.addRequests(charge.key(), charge.cost, requests));
    return requests;
  }

  /** The key as the stores know it. */
  public String key() {
    return resolved.key();
  }

  /** The same charge under another plan. */
  public Charge under(ResolvedPlan other) {
    return new Charge(rule, caller, resolved, other, costSource, cost);
  }

  /** The same charge, whose estimate is no more than its plan allows at once. */
  public Charge withinPlan() {
    if (caller == null) {
      return this;
    }
    long most = plan.specs().stream().mapToLong(spec -> spec.rate().permits()).min().orElse(cost);
    return cost > most && most > 0 && costSource.isEstimatedIn(caller)
        ? new Charge(rule, caller, resolved, plan, costSource, most)
        : this;
  }

  /** Whether its key is the client's address and nothing else. */
  public boolean isByAddress() {
    return resolved.value().isEmpty() || rule.key().isOnly(ValueExtractor.Kind.IP);
  }

  /** Whether it may change once the outcome is known. */
  public boolean isProvisional() {
    return rule.outcomes().matter() || costSource.isRevised();
  }

  /** Whether it is to one rate, and nothing about it depends on how the work ends. */
  public boolean needsNoReservation() {
    return plan.specs().size() == 1
        && !plan.specs().get(0).isConcurrency()
        && !isProvisional()
        && !plan.guessed();
  }

  /** The rest of it, once some has been paid; null if nothing is left. */
  public @Nullable Charge less(long paid) {
    return paid >= cost ? null : new Charge(rule, caller, resolved, plan, costSource, cost - paid);
  }

  /** Whether the other asks the same of the same limit. */
  public boolean repeats(Charge other) {
    return cost == other.cost
        && key().equals(other.key())
        && rule.definition().equals(other.rule.definition());
  }
}
