package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.memory.MemoryStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Decides in this JVM alone. */
public record LocalEngine(MemoryStore store) implements Engine {
  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    return store.decide(action, claims);
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    return CompletableFuture.completedFuture(decide(action, claims));
  }

  @Override
  public Verdict acquire(Budget budget, String key, long cost) {
    return store.acquire(budget, key, cost);
  }

  @Override
  public void close() {}
}
