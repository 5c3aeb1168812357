package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.memory.MemoryStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Decides in this JVM alone. */
public record InMemoryEngine(MemoryStore store) implements Engine {
  @Override
  public CompletableFuture<List<LimitResult>> decide(Action action, List<PermitRequest> requests) {
    return CompletableFuture.completedFuture(store.decide(action, requests));
  }

  @Override
  public LimitResult acquireLocally(LimitSpec spec, String key, long cost) {
    return store.acquire(spec, key, cost);
  }
}
