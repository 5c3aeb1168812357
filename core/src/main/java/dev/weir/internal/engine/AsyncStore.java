package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Where concurrency slots are renewed and released. */
interface AsyncStore {
  /** Gives a result for each request, in time and without blocking. */
  CompletableFuture<List<LimitResult>> decide(Action action, List<PermitRequest> requests);
}
