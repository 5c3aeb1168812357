package dev.weir.internal.engine;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.memory.MemoryStore;
import dev.weir.internal.redis.RedisStore;
import dev.weir.internal.redis.Unanswered;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Decides in Redis, and by the outage policies when Redis gives no answer by the deadline. */
public final class SharedEngine implements Engine {
  private final RedisStore redis;
  private final MemoryStore local;
  private final Fallback fallback;
  private final Deadlines deadlines;

  /** Takes over the Redis store, and closes it. */
  public SharedEngine(RedisStore redis, MemoryStore local, Duration timeout, InstantSource clock) {
    this.redis = redis;
    this.local = local;
    this.fallback = new Fallback(local, clock);
    this.deadlines = new Deadlines(timeout);
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    long deadline = deadlines.next();
    if (!isSplit(claims)) {
      return await(action, claims, deadline);
    }
    // Each step blocks, so the future is complete when it is returned.
    return InTurn.decide(
            action,
            claims,
            deadline,
            (each, part, own) -> CompletableFuture.completedFuture(await(each, part, own)),
            this::refund)
        .join();
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    long deadline = deadlines.next();
    return isSplit(claims)
        ? InTurn.decide(action, claims, deadline, this::watch, this::refund)
        : watch(action, claims, deadline);
  }

  @Override
  public void close() {
    redis.close();
    deadlines.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a refund that fails leaves the charge
  private void refund(List<Claim> claims) {
    watch(Action.REFUND, claims, deadlines.next());
  }

  private boolean isSplit(List<Claim> claims) {
    return claims.size() > 1 && redis.isCluster() && InTurn.isNeeded(claims);
  }

  private List<Verdict> await(Action action, List<Claim> claims, long deadline) {
    if (action == Action.RESET) {
      local.decide(action, claims);
    }
    return wasChargedLocally(claims)
        ? local.decide(action, claims)
        : deadlines.await(
            redis.decide(action, claims, deadline), why -> degrade(action, claims, why));
  }

  private CompletableFuture<List<Verdict>> watch(Action action, List<Claim> claims, long deadline) {
    return wasChargedLocally(claims)
        ? CompletableFuture.completedFuture(local.decide(action, claims))
        : deadlines.watch(
            redis.decide(action, claims, deadline), why -> degrade(action, claims, why));
  }

  /** A refund goes to the store that made the charge. */
  private static boolean wasChargedLocally(List<Claim> claims) {
    Verdict receipt = claims.get(0).receipt();
    return receipt != null && receipt.degraded();
  }

  private List<Verdict> degrade(Action action, List<Claim> claims, Unanswered why) {
    if (action == Action.RESET) {
      throw new StoreUnavailableException("Redis did not confirm a reset: " + why.getMessage());
    }
    return fallback.decide(action, claims, why.kind());
  }
}
