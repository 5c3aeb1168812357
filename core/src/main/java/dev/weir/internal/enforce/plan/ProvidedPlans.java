package dev.weir.internal.enforce.plan;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.adapter.Call;
import dev.weir.internal.engine.SharedTexts;
import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.support.Callbacks;
import dev.weir.internal.support.Lazy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a charge under the plan that the application's provider gives its key. A key with a known
 * plan costs one look-up in memory, and never waits.
 */
public final class ProvidedPlans implements AutoCloseable {
  /** How often {@link #tick} is to be called. */
  public static final Duration TICK = Duration.ofMillis(200);

  private final Map<String, Customers> byLimit = new ConcurrentHashMap<>();
  private final Lazy<Callbacks> callbacks = new Lazy<>(Callbacks::new);
  private final Lazy<PlanLoader> loader;

  /** Milliseconds, counted in ticks, so that a request reads no clock. */
  private final AtomicLong now = new AtomicLong();

  /** Makes some that make their loader when a limit first needs it. */
  public ProvidedPlans(Supplier<PlanLoader> loader) {
    this.loader = new Lazy<>(loader);
  }

  /** Makes some outside a running Weir, where there is no provider. */
  public static ProvidedPlans withoutProvider(UnappliedLimits unapplied) {
    BillingPeriods periods =
        new BillingPeriods(new SharedTexts(Optional.empty()), InstantSource.system());
    return new ProvidedPlans(
        () -> new PlanLoader(Optional.empty(), periods, Duration.ZERO, unapplied));
  }

  /** The plan of a key that comes without a request. It may wait for the provider. */
  public ResolvedPlan of(Rule rule, ResolvedKey key) {
    ResolvedPlan plan = rule.plan(key);
    if (!isProvided(rule, key, plan)) {
      return plan;
    }
    Customers customers = customers(rule);
    Customer customer = lookUp(customers, rule, key, null);
    customer.awaited().join();
    return customers.plan(customer, rule.plans());
  }

  /**
   * The same, if it can be known: neither from a request, nor from a provider that is not there.
   */
  public Optional<ResolvedPlan> known(Rule rule, ResolvedKey key) {
    if (rule.plans().areProvided() && !loader.get().hasProvider()) {
      Customer customer = customers(rule).get(key.value(), now.get());
      return Optional.of(customers(rule).plan(customer, rule.plans()))
          .filter(plan -> !plan.guessed());
    }
    return Optional.of(of(rule, key))
        .filter(plan -> !plan.guessed() && rule.plans().source().isEmpty());
  }

  /** The charges under their keys' plans. It may wait for the provider. */
  public List<Charge> apply(List<Charge> charges, @Nullable Call request) {
    if (!anyProvided(charges)) {
      return charges;
    }
    @Nullable Customer[] customers = lookUp(charges, request);
    for (Customer customer : customers) {
      if (customer != null) {
        customer.awaited().join();
      }
    }
    return revise(charges, customers);
  }

  /** Like {@link #apply}, without blocking. What is chained to the future holds up no provider. */
  public CompletableFuture<List<Charge>> applyAsync(List<Charge> charges, @Nullable Call request) {
    if (!anyProvided(charges)) {
      return completedFuture(charges);
    }
    @Nullable Customer[] customers = lookUp(charges, request);
    CompletableFuture<?> known = null;
    for (Customer customer : customers) {
      if (customer != null && !customer.awaited().isDone()) {
        known =
            known == null ? customer.awaited() : CompletableFuture.allOf(known, customer.awaited());
      }
    }
    return known == null
        ? completedFuture(revise(charges, customers))
        : known.thenApplyAsync(any -> revise(charges, customers), callbacks.get());
  }

  /** Makes the next request with this key value wait for a new answer. */
  public void forget(Rule rule, String value) {
    customers(rule).outdate(value);
  }

  /** Forgets all answers. */
  public void clear() {
    byLimit.clear();
  }

  /** Lets the time of one tick pass. */
  public void tick() {
    now.addAndGet(TICK.toMillis());
  }

  @Override
  public void close() {
    loader.ifMade().ifPresent(PlanLoader::close);
    callbacks.ifMade().ifPresent(Callbacks::close);
  }

  private @Nullable Customer[] lookUp(List<Charge> charges, @Nullable Call request) {
    @Nullable Customer[] customers = new Customer[charges.size()];
    for (int i = 0; i < customers.length; i++) {
      Charge charge = charges.get(i);
      if (isProvided(charge.rule(), charge.resolved(), charge.plan())) {
        customers[i] = lookUp(customers(charge.rule()), charge.rule(), charge.resolved(), request);
      }
    }
    return customers;
  }

  private Customer lookUp(Customers customers, Rule rule, ResolvedKey key, @Nullable Call request) {
    long time = now.get();
    Customer customer = customers.get(key.value(), time);
    if (customer.isDue(time)) {
      loader.get().load(customers, customer, rule, key.value(), request, time);
    }
    return customer;
  }

  private List<Charge> revise(List<Charge> charges, @Nullable Customer[] customers) {
    List<Charge> revised = new ArrayList<>(customers.length);
    for (int i = 0; i < customers.length; i++) {
      Charge charge = charges.get(i);
      Customer customer = customers[i];
      if (customer != null) {
        charge = charge.under(customers(charge.rule()).plan(customer, charge.rule().plans()));
      }
      revised.add(charge);
    }
    return revised;
  }

  private Customers customers(Rule rule) {
    Customers known = byLimit.get(rule.name());
    return known == null ? byLimit.computeIfAbsent(rule.name(), name -> new Customers()) : known;
  }

  private static boolean anyProvided(List<Charge> charges) {
    for (int i = 0; i < charges.size(); i++) {
      if (charges.get(i).rule().plans().areProvided()) {
        return true;
      }
    }
    return false;
  }

  /** A caller who lacks the key is nobody's customer, and one who is exempt needs no plan. */
  private static boolean isProvided(Rule rule, ResolvedKey key, ResolvedPlan plan) {
    return rule.plans().areProvided() && !key.value().isEmpty() && !plan.specs().isEmpty();
  }
}
