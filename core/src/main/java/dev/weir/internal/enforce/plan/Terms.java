package dev.weir.internal.enforce.plan;

import dev.weir.internal.rules.Plans;
import dev.weir.internal.rules.ProvidedPlan;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.store.algorithm.BillingPeriod;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a customer.
 *
 * @param period null if the customer has never had a monthly rate
 */
record Terms(ProvidedPlan plan, @Nullable BillingPeriod period) {
  /** Some terms as one form of a limit enforces them. Customers with the same terms share one. */
  record Applied(Terms terms, Plans plans, ResolvedPlan plan) {}

  Applied under(Plans plans) {
    BillingPeriod known = period == null ? BillingPeriod.startingWith(plan.billingDay()) : period;
    return new Applied(this, plans, plans.resolveOrWarn(plan).billed(known));
  }
}
