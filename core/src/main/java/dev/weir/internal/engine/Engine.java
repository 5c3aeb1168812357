package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Makes one all-or-nothing decision over some requests, and always makes it in time. */
public interface Engine extends AutoCloseable {
  /** Gives a result for each request, in order. */
  List<LimitResult> decide(Action action, List<PermitRequest> requests);

  /** Like {@link #decide}, but never blocks. */
  CompletableFuture<List<LimitResult>> decideAsync(Action action, List<PermitRequest> requests);

  /** Acquires from a single budget. */
  default LimitResult acquire(LimitSpec spec, String key, long cost) {
    return decide(Action.ACQUIRE, List.of(new PermitRequest(spec, key, cost))).get(0);
  }

  @Override
  void close();
}
