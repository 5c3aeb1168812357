package dev.weir.internal.engine;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.memory.MemoryStore;
import dev.weir.internal.redis.RedisStore;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Decides in Redis, and from local counters when Redis gives no answer by the deadline. */
public final class SharedEngine implements Engine {
  private final RedisStore redis;
  private final MemoryStore local;
  private final Deadlines deadlines;

  /** Takes over the Redis store, and closes it. */
  public SharedEngine(RedisStore redis, MemoryStore local, Duration timeout) {
    this.redis = redis;
    this.local = local;
    this.deadlines = new Deadlines(timeout);
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    long deadline = deadlines.next();
    return deadlines.await(
        ask(action, claims, deadline), deadline, failure -> degrade(action, claims, failure));
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    long deadline = deadlines.next();
    return deadlines.watch(
        ask(action, claims, deadline), deadline, failure -> degrade(action, claims, failure));
  }

  @Override
  public void close() {
    redis.close();
    deadlines.close();
  }

  private CompletableFuture<List<Verdict>> ask(Action action, List<Claim> claims, long deadline) {
    if (action == Action.RESET) {
      local.decide(action, claims);
    }
    Verdict receipt = claims.get(0).receipt();
    // A refund goes to the store that made the charge.
    return receipt != null && receipt.degraded()
        ? CompletableFuture.completedFuture(local.decide(action, claims))
        : redis.decide(action, claims, deadline);
  }

  private List<Verdict> degrade(Action action, List<Claim> claims, Throwable failure) {
    if (action == Action.RESET) {
      throw new StoreUnavailableException("Redis did not confirm a reset: " + failure.getMessage());
    }
    Action locally = action == Action.REFUND ? Action.PEEK : action;
    return local.decide(locally, claims).stream().map(Verdict::asDegraded).toList();
  }
}
