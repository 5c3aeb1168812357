package dev.weir;

import dev.weir.internal.algorithm.Bounds;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One named limit, counted apart for each key. It is safe for any number of threads.
 *
 * <p>A limiter with several rates charges a request to all of them or to none. With Redis, a call
 * returns within the timeout: if Redis has not answered by then, the decision is made from local
 * counters and is {@link Decision#degraded}.
 */
public final class RateLimiter {
  private final Engine engine;
  private final Supplier<List<Budget>> budgets;

  RateLimiter(Engine engine, Supplier<List<Budget>> budgets) {
    this.engine = engine;
    this.budgets = budgets;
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
    List<Budget> current = budgets.get();
    return current.size() == 1
        ? engine.acquire(current.get(0), stored(key), Bounds.count("cost", cost))
        : Verdict.tightest(engine.decide(Action.ACQUIRE, claims(key, cost)));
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
    return engine.decideAsync(Action.ACQUIRE, claims(key, cost)).thenApply(Verdict::tightest);
  }

  /** Says whether one permit could be taken now and how many remain, and takes none. */
  public Decision peek(String key) {
    return Verdict.tightest(engine.decide(Action.PEEK, claims(key, 1)));
  }

  /**
   * Gives the key its whole budget back.
   *
   * @throws StoreUnavailableException if Redis does not confirm it in time
   */
  public void reset(String key) {
    engine.decide(Action.RESET, claims(key, 1));
  }

  private List<Claim> claims(String key, long cost) {
    String stored = stored(key);
    Bounds.count("cost", cost);
    List<Claim> claims = new ArrayList<>(2);
    for (Budget budget : budgets.get()) {
      claims.add(new Claim(budget, stored, cost));
    }
    return claims;
  }

  private static String stored(String key) {
    return Keys.of(Objects.requireNonNull(key, "key"));
  }
}
