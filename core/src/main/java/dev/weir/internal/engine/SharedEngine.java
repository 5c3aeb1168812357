package dev.weir.internal.engine;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.memory.MemoryStore;
import dev.weir.internal.redis.KeyScheme;
import dev.weir.internal.redis.Operation;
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
public final class SharedEngine implements Engine, Remote {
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
  public KeyScheme keys() {
    return redis.scheme();
  }

  @Override
  public List<String> call(Operation operation) {
    return deadlines.await(redis.operate(operation, deadlines.next()), why -> fail(operation, why));
  }

  @Override
  public CompletableFuture<List<String>> callAsync(Operation operation) {
    return deadlines.watch(redis.operate(operation, deadlines.next()), why -> fail(operation, why));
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
    return claims.size() > 1 && redis.isSharded() && InTurn.isNeeded(claims);
  }

  private List<Verdict> await(Action action, List<Claim> claims, long deadline) {
    if (action == Action.RESET) {
      local.decide(action, claims);
    }
    return claims.get(0).wasChargedLocally()
        ? locally(action, claims)
        : deadlines.await(
            redis.decide(action, claims, deadline), why -> degrade(action, claims, why));
  }

  private CompletableFuture<List<Verdict>> watch(Action action, List<Claim> claims, long deadline) {
    return claims.get(0).wasChargedLocally()
        ? CompletableFuture.completedFuture(locally(action, claims))
        : deadlines.watch(
            redis.decide(action, claims, deadline), why -> degrade(action, claims, why));
  }

  /** A refund goes to the store that made the charge. */
  private List<Verdict> locally(Action action, List<Claim> claims) {
    return local.decide(action, claims).stream().map(Verdict::asDegraded).toList();
  }

  private static List<String> fail(Operation operation, Unanswered why) {
    String what = operation.module() + " operation " + operation.function();
    if (why.isAboutForeignValue()) {
      throw new IllegalStateException("Redis turned down the " + what + ": " + why.getMessage());
    }
    throw new StoreUnavailableException(
        "Redis did not confirm the " + what + ": " + why.getMessage(), why.mayHaveRun());
  }

  private List<Verdict> degrade(Action action, List<Claim> claims, Unanswered why) {
    if (action == Action.RESET) {
      throw new StoreUnavailableException(
          "Redis did not confirm a reset: " + why.getMessage(), why.mayHaveRun());
    }
    return fallback.decide(action, claims, why.kind());
  }
}
