package dev.weir.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.memory.MemoryStore;
import dev.weir.internal.store.redis.KeyScheme;
import dev.weir.internal.store.redis.Operation;
import dev.weir.internal.store.redis.RedisStore;
import dev.weir.internal.store.redis.Unanswered;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Decides in Redis, and by the outage policies when Redis gives no answer by the deadline. */
@SuppressWarnings("FutureReturnValueIgnored") // a write that fails leaves a charge, or a debt
public final class SharedEngine implements Engine, Remote {
  private final Yielding yielding = new Yielding(System::nanoTime, Thread::yield);
  private final BulkWrites bulkWrites = new BulkWrites();
  private final RedisStore redis;
  private final UnsentCharges unsent;
  private final LocalCount local;
  private final Fallback fallback;
  private CompletableFuture<?> catchingUp = completedFuture(this);

  /** Takes over the Redis store, and closes it. */
  public SharedEngine(RedisStore redis, MemoryStore memory, InstantSource clock) {
    this.redis = redis;
    this.local = new LocalCount(memory);
    this.unsent = new UnsentCharges(local, this::chargeLate);
    this.fallback = new Fallback(local, unsent, clock);
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    return await(decideAsync(action, claims));
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    return claims.size() > 1 && redis.isSharded() && InTurn.isNeeded(claims)
        ? InTurn.decide(action, claims, redis.deadlines(), this::ask, this::refund)
        : ask(action, claims, redis.deadlines().next());
  }

  @Override
  public KeyScheme keys() {
    return redis.scheme();
  }

  @Override
  public List<String> call(Operation operation) {
    return await(callAsync(operation));
  }

  @Override
  public CompletableFuture<List<String>> callAsync(Operation operation) {
    return redis.operate(operation).exceptionally(why -> fail(operation, (Unanswered) why));
  }

  @Override
  public BulkWrites bulkWrites() {
    return bulkWrites;
  }

  /** Charges Redis what was admitted without it, if it is back. It is to be called regularly. */
  public synchronized CompletableFuture<?> catchUp() {
    if (catchingUp.isDone() && !unsent.isEmpty()) {
      catchingUp = bulkWrites.run(unsent.all(), unsent::send);
    }
    return catchingUp;
  }

  /** Forgets the unsent charges that no longer matter. */
  public void sweep() {
    unsent.sweep();
  }

  @Override
  public void close() {
    catchUp().join();
    redis.close();
  }

  private <T> T await(CompletableFuture<T> answer) {
    yielding.until(answer);
    return Remote.await(answer);
  }

  private CompletableFuture<List<Verdict>> ask(Action action, List<Claim> claims, long deadline) {
    if (claims.get(0).wasChargedLocally()) {
      return action == Action.RENEW
          ? moveToRedis(claims, deadline)
          : completedFuture(fallback.refund(claims));
    }
    if (action == Action.RESET) {
      fallback.reset(claims);
    } else if (!unsent.isEmpty()) {
      claims.forEach(unsent::send);
    }
    return redis
        .decide(action, claims, deadline)
        .handle(
            (verdicts, why) ->
                why == null
                    ? answered(action, claims, verdicts)
                    : degrade(action, claims, (Unanswered) why));
  }

  /** An answer that overtakes an unsent charge may have given away what was no longer there. */
  private List<Verdict> answered(Action action, List<Claim> claims, List<Verdict> answers) {
    List<Verdict> verdicts = fallback.follow(action, claims, answers);
    if (action == Action.ACQUIRE && !verdicts.equals(answers)) {
      for (int i = 0; i < claims.size(); i++) {
        if (answers.get(i).isChargedIn(answers) && !verdicts.get(i).isChargedIn(verdicts)) {
          refund(List.of(claims.get(i).withReceipt(answers.get(i))));
        }
      }
    }
    return verdicts;
  }

  /** Renews slots that were taken without Redis, by charging it for them if it is back. */
  private CompletableFuture<List<Verdict>> moveToRedis(List<Claim> slots, long deadline) {
    return redis
        .decide(Action.CHARGE, slots, deadline)
        .handle(
            (verdicts, why) -> {
              if (why != null) {
                return degrade(Action.RENEW, slots, (Unanswered) why);
              }
              slots.forEach(slot -> unsent.subtract(slot, slot.cost()));
              return fallback.follow(Action.RENEW, slots, verdicts);
            });
  }

  private CompletableFuture<Boolean> chargeLate(Claim claim) {
    return redis
        .decide(Action.CHARGE, List.of(claim), redis.deadlines().next())
        .handle((verdicts, why) -> why == null || ((Unanswered) why).mayHaveRun());
  }

  private void refund(List<Claim> claims) {
    ask(Action.REFUND, claims, redis.deadlines().next());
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
    return fallback.decide(action, claims, why);
  }
}
