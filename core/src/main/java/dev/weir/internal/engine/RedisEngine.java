package dev.weir.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.memory.MemoryStore;
import dev.weir.internal.store.redis.KeyScheme;
import dev.weir.internal.store.redis.Operation;
import dev.weir.internal.store.redis.RedisStore;
import dev.weir.internal.store.redis.RedisUnavailableException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Decides in Redis, and by the outage policies when Redis gives no answer by the deadline. */
@SuppressWarnings("FutureReturnValueIgnored") // a write that fails leaves a charge, or a debt
public final class RedisEngine implements Engine, RedisOperations {
  private final YieldingWait yielding = new YieldingWait(System::nanoTime, Thread::yield);
  private final BulkWrites bulkWrites = new BulkWrites();
  private final RedisStore redis;
  private final UnsentCharges unsent;
  private final LocalCount local;
  private final OutageFallback fallback;
  private CompletableFuture<?> catchingUp = completedFuture(this);

  /** Takes over the Redis store, and closes it. */
  public RedisEngine(RedisStore redis, MemoryStore memory, InstantSource clock) {
    this.redis = redis;
    this.local = new LocalCount(memory);
    this.unsent = new UnsentCharges(local, this::chargeLate);
    this.fallback = new OutageFallback(local, unsent, clock);
  }

  @Override
  public CompletableFuture<List<LimitResult>> decide(Action action, List<PermitRequest> requests) {
    return requests.size() > 1 && redis.isSharded() && CrossSlotDecision.isNeeded(requests)
        ? CrossSlotDecision.decide(action, requests, redis.deadlines(), this::ask, this::refund)
        : ask(action, requests, redis.deadlines().next());
  }

  @Override
  public KeyScheme keys() {
    return redis.scheme();
  }

  @Override
  public List<String> call(Operation operation) {
    return yielding.forAnswer(callAsync(operation));
  }

  @Override
  public CompletableFuture<List<String>> callAsync(Operation operation) {
    return redis
        .operate(operation)
        .exceptionally(why -> fail(operation, (RedisUnavailableException) why));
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

  private CompletableFuture<List<LimitResult>> ask(
      Action action, List<PermitRequest> requests, long deadline) {
    if (requests.get(0).wasChargedLocally()) {
      return action == Action.RENEW
          ? moveToRedis(requests, deadline)
          : completedFuture(fallback.refund(requests));
    }
    if (action == Action.RESET) {
      fallback.reset(requests);
    } else if (!unsent.isEmpty()) {
      requests.forEach(unsent::send);
    }
    return redis
        .decide(action, requests, deadline)
        .handle(
            (results, why) ->
                why == null
                    ? answered(action, requests, results)
                    : degrade(action, requests, (RedisUnavailableException) why));
  }

  /** An answer that overtakes an unsent charge may have given away what was no longer there. */
  private List<LimitResult> answered(
      Action action, List<PermitRequest> requests, List<LimitResult> answers) {
    List<LimitResult> results = fallback.follow(action, requests, answers);
    if (action == Action.ACQUIRE && !results.equals(answers)) {
      for (int i = 0; i < requests.size(); i++) {
        if (answers.get(i).isChargedIn(answers) && !results.get(i).isChargedIn(results)) {
          refund(List.of(requests.get(i).withReceipt(answers.get(i))));
        }
      }
    }
    return results;
  }

  /** Renews slots that were taken without Redis, by charging it for them if it is back. */
  private CompletableFuture<List<LimitResult>> moveToRedis(
      List<PermitRequest> slots, long deadline) {
    return redis
        .decide(Action.CHARGE, slots, deadline)
        .handle(
            (results, why) -> {
              if (why != null) {
                return degrade(Action.RENEW, slots, (RedisUnavailableException) why);
              }
              slots.forEach(slot -> unsent.subtract(slot, slot.cost()));
              return fallback.follow(Action.RENEW, slots, results);
            });
  }

  private CompletableFuture<Boolean> chargeLate(PermitRequest request) {
    return redis
        .decide(Action.CHARGE, List.of(request), redis.deadlines().next())
        .handle((results, why) -> why == null || ((RedisUnavailableException) why).mayHaveRun());
  }

  private void refund(List<PermitRequest> requests) {
    ask(Action.REFUND, requests, redis.deadlines().next());
  }

  private static List<String> fail(Operation operation, RedisUnavailableException why) {
    String what = operation.module() + " operation " + operation.function();
    if (why.isAboutForeignValue()) {
      throw new IllegalStateException("Redis turned down the " + what + ": " + why.getMessage());
    }
    throw new StoreUnavailableException(
        "Redis did not confirm the " + what + ": " + why.getMessage(), why.mayHaveRun());
  }

  private List<LimitResult> degrade(
      Action action, List<PermitRequest> requests, RedisUnavailableException why) {
    if (action == Action.RESET) {
      throw new StoreUnavailableException(
          "Redis did not confirm a reset: " + why.getMessage(), why.mayHaveRun());
    }
    return fallback.decide(action, requests, why);
  }
}
