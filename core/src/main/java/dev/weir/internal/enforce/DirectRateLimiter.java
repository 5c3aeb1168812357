package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.Decision;
import dev.weir.StoreUnavailableException;
import dev.weir.Usage;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.engine.RateUsage;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.ProvidedPlan;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.rules.key.ValueExtractor.Kind;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.support.LogThrottle;
import dev.weir.internal.support.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Applies one limit to keys that code passes. {@code RateLimiter} states what each method does. */
public final class DirectRateLimiter {
  private final LogThrottle guessWarning;
  private final Supplier<Rule> rules;
  private final Permits permits;
  private final Decider decider;
  private final Waiters waiters;

  /** Makes one that follows whichever form of the limit is in force. */
  public DirectRateLimiter(Supplier<Rule> rules, Permits permits, Waiters waiters) {
    this.rules = rules;
    this.waiters = waiters;
    this.permits = permits;
    this.decider = permits.decider;
    this.guessWarning = permits.guessWarning;
  }

  /** Takes permits if there are that many. */
  public Decision tryAcquire(String key, long cost) {
    Rule rule = rules.get();
    ResolvedKey resolved = resolve(rule, key);
    Bounds.count("cost", cost);
    rule.scope().when().warnIgnored(rule.name());
    ResolvedPlan plan = plan(rule, resolved);
    if (plan.specs().size() == 1 && !rule.outcomes().matter() && !plan.guessed()) {
      // Nothing can depend on the outcome, so there is no need to allocate a reservation.
      return acquireOneRate(plan.specs().get(0), resolved.key(), cost);
    }
    return plan.specs().isEmpty()
        ? LimitResult.UNLIMITED
        : Grant.of(
            Reservation.make(decider, List.of(rule.charge(resolved, cost).under(plan))), true);
  }

  /** Like {@link #tryAcquire}, without blocking. */
  public CompletableFuture<Decision> tryAcquireAsync(String key, long cost) {
    return underOwnPlan(charge(key, cost))
        .thenCompose(
            charge ->
                charge.plan().specs().isEmpty()
                    ? completedFuture(LimitResult.UNLIMITED)
                    : Reservation.makeAsync(decider, List.of(charge))
                        .thenApply(made -> Grant.of(made, false)));
  }

  /** Takes permits, and waits for them. */
  public Decision acquire(String key, long cost, Duration maxWait) throws InterruptedException {
    Charge charge = charge(key, cost);
    return waiters.acquire(charge.rule().name(), charge.key(), () -> underOwnPlan(charge), maxWait);
  }

  /** Like {@link #acquire(String, long, Duration)}, without blocking. */
  public CompletableFuture<Decision> acquireAsync(String key, long cost, Duration maxWait) {
    Charge charge = charge(key, cost);
    return waiters.acquireAsync(
        charge.rule().name(), charge.key(), () -> underOwnPlan(charge), maxWait);
  }

  /** Says whether one permit could be taken. */
  public Decision peek(String key) {
    Rule rule = rules.get();
    if (rule.plans().source().isPresent() && guessWarning.due()) {
      LOG.warn(
          "Weir's peek answers for the base rate, which may not be the key's: {}",
          unknownPlan(rule));
    }
    ResolvedKey resolved = resolve(rule, key);
    List<LimitResult> results = peek(plan(rule, resolved), resolved);
    return results.isEmpty() ? LimitResult.UNLIMITED : LimitResult.tightest(results);
  }

  /** The key's usage under its own plan. */
  public List<Usage> usage(String key) {
    Rule rule = rules.get();
    ResolvedKey resolved = resolve(rule, key);
    ResolvedPlan plan = plan(rule, resolved);
    if (plan.guessed()) {
      throw new IllegalStateException(
          "the PlanProvider has not told the key's plan under limit " + Quoting.quote(rule.name()));
    }
    if (rule.plans().source().isPresent() && !plan.specs().isEmpty()) {
      throw new IllegalStateException(unknownPlan(rule));
    }
    return usage(plan, resolved);
  }

  /** The key's usage under the plan that its requests name. */
  public List<Usage> usage(String key, ProvidedPlan plan) {
    Rule rule = rules.get();
    if (rule.plans().source().isEmpty()) {
      throw new IllegalStateException(
          "limit " + Quoting.quote(rule.name()) + " knows each key's plan; call usage(key)");
    }
    if (plan.name().isEmpty() || plan.billingDay() != 1) {
      throw new IllegalArgumentException(
          "a request can only name a plan, so " + Quoting.quote(plan.toString()) + " is no key's");
    }
    ResolvedKey resolved = resolve(rule, key);
    return rule.plan(resolved).specs().isEmpty()
        ? List.of()
        : usage(rule.plans().resolveOrWarn(plan), resolved);
  }

  /** Gives the key its whole budget back. */
  public void reset(String key) {
    Rule rule = rules.get();
    ResolvedKey resolved = resolve(rule, key);
    List<PermitRequest> requests =
        rule.plans().requestsForAllPlans(resolved.key(), plan(rule, resolved));
    if (!requests.isEmpty()) {
      decider.decide(Action.RESET, requests);
    }
  }

  /** Forgets the provider's answer for a key, or for the first value of a combined one. */
  public void planChanged(String key) {
    Rule rule = rules.get();
    if (!rule.plans().areProvided()) {
      throw new IllegalArgumentException(
          "limit " + Quoting.quote(rule.name()) + " has no plan: provider, so it keeps no plans");
    }
    ResolvedKey resolved = Keys.parts(key).isEmpty() ? rule.key().of(key) : resolve(rule, key);
    permits.plans.provided().forget(rule, resolved.value());
  }

  private Decision acquireOneRate(LimitSpec spec, String key, long cost) {
    LimitResult result = decider.acquire(spec, key, cost);
    return !result.fits() || spec.isConcurrency()
        ? result
        : Grant.of(result, decider, spec, key, cost);
  }

  private Charge charge(String key, long cost) {
    Rule rule = rules.get();
    rule.scope().when().warnIgnored(rule.name());
    return rule.charge(resolve(rule, key), Bounds.count("cost", cost));
  }

  private CompletableFuture<Charge> underOwnPlan(Charge charge) {
    return permits
        .plans
        .applyAsync(List.of(charge), null)
        .thenApply(
            limited -> limited.isEmpty() ? charge.under(ResolvedPlan.UNLIMITED) : limited.get(0));
  }

  private ResolvedPlan plan(Rule rule, ResolvedKey key) {
    return permits.plans.of(rule, key);
  }

  private ResolvedKey resolve(Rule rule, String key) {
    Objects.requireNonNull(key, "key");
    int sources = rule.key().sources().size();
    if (sources == 1) {
      boolean mayBeIpv6 =
          rule.key().isOnly(Kind.IP)
              && !rule.isFromCode()
              && key.indexOf(':') != key.lastIndexOf(':');
      return mayBeIpv6 || rule.key().isOnly(Kind.GLOBAL)
          ? rule.key().of(List.of(key), permits.settings().callers().proxies())
          : rule.key().of(key);
    }
    List<String> values = Keys.parts(key);
    if (values.isEmpty()) {
      rule.key().warnOfSingleValue();
      return rule.key().of(key);
    }
    if (values.size() != sources) {
      throw new IllegalArgumentException(
          "limit %s has key %s, so it needs %d values, but has been given %d"
              .formatted(Quoting.quote(rule.name()), rule.key(), sources, values.size()));
    }
    return rule.key().of(values, permits.settings().callers().proxies());
  }

  private List<LimitResult> peek(ResolvedPlan plan, ResolvedKey key) {
    List<PermitRequest> requests = new ArrayList<>();
    plan.addRequests(key.key(), 1, requests);
    return requests.isEmpty() ? List.of() : decider.decide(Action.PEEK, requests);
  }

  private List<Usage> usage(ResolvedPlan plan, ResolvedKey key) {
    if (plan.specs().stream().anyMatch(LimitSpec::isStock)) {
      throw new IllegalStateException(
          "the limit spends from a stock, which has no usage; ask Weir.stock what is left");
    }
    List<LimitResult> results = peek(plan, key);
    if (results.stream().anyMatch(LimitResult::degraded)) {
      throw new StoreUnavailableException("Redis did not tell a key's usage in time", false);
    }
    return results.stream()
        .filter(each -> each.spec().role().isRate())
        .<Usage>map(RateUsage::of)
        .toList();
  }

  private static String unknownPlan(Rule rule) {
    return "limit %s reads a key's plan from %s, and code has no request. Name the plan by usage(key, plan), or use plan: provider"
        .formatted(Quoting.quote(rule.name()), rule.plans().source().orElseThrow());
  }
}
