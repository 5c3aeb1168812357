package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a watcher when this instance has freed permits early: by a refund, release or reset. */
final class RefundWatch implements Engine {
  private final Engine engine;
  private volatile @Nullable Consumer<PermitRequest> watcher;

  RefundWatch(Engine engine) {
    this.engine = engine;
  }

  void watch(Consumer<PermitRequest> only) {
    watcher = only;
  }

  @Override
  public CompletableFuture<List<LimitResult>> decide(Action action, List<PermitRequest> requests) {
    CompletableFuture<List<LimitResult>> answer = engine.decide(action, requests);
    Consumer<PermitRequest> told =
        action == Action.REFUND || action == Action.RESET ? watcher : null;
    return told == null ? answer : answer.whenComplete((any, failure) -> requests.forEach(told));
  }
}
