package dev.weir;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.rules.Plan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One named limit, counted apart for each key. It is safe for any number of threads.
 *
 * <p>A limiter with several rates charges a request to all of them or to none. With Redis, a call
 * returns within the timeout: if Redis has not answered by then, each limit follows its {@link
 * OnOutage outage policy}, and the decision is {@link Decision#degraded}.
 *
 * <p>A limit from the rules file follows edits of the file. Its normalising, ban, shadow, exempt
 * keys and plans by key apply here too; whatever it would read from a request does not. No outcome
 * is seen here either, so under {@code count} every charge stays and none leads to a ban.
 */
public final class RateLimiter {
  private final Engine engine;
  private final Supplier<Rule> rules;

  RateLimiter(Engine engine, Supplier<Rule> rules) {
    this.engine = engine;
    this.rules = rules;
  }

  /** Takes one permit from the key's budget if there is one. */
  public Decision tryAcquire(String key) {
    return tryAcquire(key, 1);
  }

  /**
   * Takes {@code cost} permits from the key's budget if there are that many.
   *
   * @throws IllegalArgumentException if the cost is not from 1 to 10^12
   */
  public Decision tryAcquire(String key, long cost) {
    Rule rule = rules.get();
    ResolvedKey subject = subject(rule, key);
    Plan plan = rule.plan(subject);
    return plan.specs().size() == 1
        ? engine.acquire(plan.specs().get(0), subject.key(), Bounds.count("cost", cost))
        : decide(Action.ACQUIRE, key, cost);
  }

  /** Like {@link #tryAcquire(String)}, without blocking. */
  public CompletableFuture<Decision> tryAcquireAsync(String key) {
    return tryAcquireAsync(key, 1);
  }

  /**
   * Like {@link #tryAcquire(String, long)}, without blocking. The future may complete on a small
   * pool of Weir's, so chain slow work to an executor of your own. Cancelling it refunds nothing.
   */
  public CompletableFuture<Decision> tryAcquireAsync(String key, long cost) {
    List<PermitRequest> requests = requests(key, cost);
    return requests.isEmpty()
        ? CompletableFuture.completedFuture(LimitResult.UNLIMITED)
        : engine.decideAsync(Action.ACQUIRE, requests).thenApply(LimitResult::tightest);
  }

  /** Says whether one permit could be taken now and how many remain, and takes none. */
  public Decision peek(String key) {
    return decide(Action.PEEK, key, 1);
  }

  /**
   * Gives the key its whole budget back, on whichever plan, and lifts its ban.
   *
   * @throws StoreUnavailableException if Redis does not confirm it in time
   */
  public void reset(String key) {
    Rule rule = rules.get();
    List<PermitRequest> requests = rule.plans().requestsForAllPlans(subject(rule, key).key());
    if (!requests.isEmpty()) {
      engine.decide(Action.RESET, requests);
    }
  }

  private Decision decide(Action action, String key, long cost) {
    List<PermitRequest> requests = requests(key, cost);
    return requests.isEmpty()
        ? LimitResult.UNLIMITED
        : LimitResult.tightest(engine.decide(action, requests));
  }

  private List<PermitRequest> requests(String key, long cost) {
    Rule rule = rules.get();
    ResolvedKey subject = subject(rule, key);
    List<PermitRequest> requests = new ArrayList<>(2);
    rule.plan(subject).addRequests(subject.key(), Bounds.count("cost", cost), requests);
    return requests;
  }

  private static ResolvedKey subject(Rule rule, String key) {
    return rule.key().of(Objects.requireNonNull(key, "key"));
  }
}
