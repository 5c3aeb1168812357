package dev.weir;

import dev.weir.internal.enforce.Reservation;
import dev.weir.internal.enforce.Waiters;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Bounds;
import java.time.Duration;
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
 * keys and plans by key apply here too; whatever it would read from a request does not. Under
 * {@code count}, report each outcome to {@link Decision#complete}.
 */
public final class RateLimiter {
  private final Decider decider;
  private final Waiters waiters;
  private final Supplier<Rule> rules;

  RateLimiter(Decider decider, Waiters waiters, Supplier<Rule> rules) {
    this.decider = decider;
    this.waiters = waiters;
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
    ResolvedKey resolved = rule.key().of(Objects.requireNonNull(key, "key"));
    List<LimitSpec> specs = rule.plan(resolved).specs();
    if (specs.size() == 1 && rule.counted().isEmpty()) {
      // Nothing can depend on the outcome, so there is no need to allocate a reservation.
      return decider.acquire(specs.get(0), resolved.key(), Bounds.count("cost", cost));
    }
    Charge charge = charge(key, cost);
    return charge.plan().specs().isEmpty()
        ? LimitResult.UNLIMITED
        : Reservation.make(decider, List.of(charge)).result();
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
    Charge charge = charge(key, cost);
    return charge.plan().specs().isEmpty()
        ? CompletableFuture.completedFuture(LimitResult.UNLIMITED)
        : Reservation.makeAsync(decider, List.of(charge)).thenApply(Reservation::result);
  }

  /**
   * Takes {@code cost} permits from the key's budget, and waits up to {@code maxWait} for them. The
   * waiters of one Weir on a limit and key are served in the order of their calls. A caller is
   * refused as soon as it is clear that its wait would be longer, counting those ahead of it.
   *
   * @throws InterruptedException if the thread is interrupted, in which case nothing is charged
   * @throws IllegalArgumentException if the cost is not from 1 to 10^12, or the wait is negative
   * @throws IllegalStateException if the Weir is closed, before or during the wait
   */
  public Decision acquire(String key, long cost, Duration maxWait) throws InterruptedException {
    Charge charge = charge(key, cost);
    return waiters.acquire(
        charge.rule().name(), charge.key(), CompletableFuture.completedFuture(charge), maxWait);
  }

  /**
   * Like {@link #acquire}, without holding a thread. Cancelling this very future ends the wait, and
   * nothing is charged. It completes on a small pool of Weir's, so chain slow work to an executor
   * of your own.
   */
  public CompletableFuture<Decision> acquireAsync(String key, long cost, Duration maxWait) {
    Charge charge = charge(key, cost);
    return waiters.acquireAsync(
        charge.rule().name(), charge.key(), CompletableFuture.completedFuture(charge), maxWait);
  }

  /** Says whether one permit could be taken now and how many remain, and takes none. */
  public Decision peek(String key) {
    List<PermitRequest> requests = Charge.requests(List.of(charge(key, 1)));
    return requests.isEmpty()
        ? LimitResult.UNLIMITED
        : LimitResult.tightest(decider.decide(Action.PEEK, requests));
  }

  /**
   * Gives the key its whole budget back, on whichever plan, and lifts its ban.
   *
   * @throws StoreUnavailableException if Redis does not confirm it in time
   */
  public void reset(String key) {
    Charge charge = charge(key, 1);
    List<PermitRequest> requests = charge.rule().plans().requestsForAllPlans(charge.key());
    if (!requests.isEmpty()) {
      decider.decide(Action.RESET, requests);
    }
  }

  private Charge charge(String key, long cost) {
    return rules.get().charge(Objects.requireNonNull(key, "key"), Bounds.count("cost", cost));
  }
}
