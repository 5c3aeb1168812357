package dev.weir.internal.enforce.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.weir.internal.rules.Plans;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.store.Keys;

/** The keys of one limit that its provider has been asked about. */
final class Customers {
  private static final int BYTES_EACH = 200;
  private static final long MAX =
      Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 8 / BYTES_EACH);
  private static final int MAX_SHARED_TERMS = 10_000;

  private record Use(Terms terms, Plans plans) {}

  private final Cache<String, Customer> byKey =
      Caffeine.newBuilder().maximumSize(MAX).executor(Runnable::run).build();
  private final Policy<String, Customer> quietly = byKey.policy();
  private final Cache<Use, Terms.Applied> shared =
      Caffeine.newBuilder().maximumSize(MAX_SHARED_TERMS).executor(Runnable::run).build();

  /**
   * Only a key that is due counts as a use of the cache, which spares other requests its
   * bookkeeping.
   */
  Customer get(String value, long now) {
    String key = Keys.brief(Keys.of(value));
    Customer customer = quietly.getIfPresentQuietly(key);
    return customer == null || customer.isDue(now)
        ? byKey.get(key, unknown -> new Customer())
        : customer;
  }

  void outdate(String value) {
    Customer customer = byKey.getIfPresent(Keys.brief(Keys.of(value)));
    if (customer != null) {
      customer.outdate();
    }
  }

  Terms.Applied apply(Terms terms, Plans plans) {
    return shared.get(new Use(terms, plans), use -> terms.under(plans));
  }

  /** A customer's plan under the form of the limit that is in force. */
  @SuppressWarnings("ReferenceEquality") // each reading of the rules makes new plans
  ResolvedPlan plan(Customer customer, Plans plans) {
    Terms.Applied known = customer.known();
    if (known == null) {
      return plans.base().asGuess();
    }
    if (known.plans() != plans) {
      known = apply(known.terms(), plans);
      customer.reapply(known);
    }
    return known.plan();
  }
}
