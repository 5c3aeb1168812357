package dev.weir;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The way to a store. It decides at once, and a test says when asynchronous answers arrive. */
final class Wire implements Engine {
  final List<Long> costs = new ArrayList<>();
  boolean slow;
  private final List<Runnable> answers = new ArrayList<>();
  private final Engine store;

  Wire(Engine store) {
    this.store = store;
  }

  void deliver() {
    answers.forEach(Runnable::run);
    answers.clear();
  }

  @Override
  public List<LimitResult> decide(Action action, List<PermitRequest> requests) {
    costs.add(requests.get(0).cost());
    return store.decide(action, requests);
  }

  @Override
  public CompletableFuture<List<LimitResult>> decideAsync(
      Action action, List<PermitRequest> requests) {
    List<LimitResult> results = decide(action, requests);
    return new CompletableFuture<List<LimitResult>>()
        .completeAsync(() -> results, slow ? answers::add : Runnable::run);
  }

  @Override
  public void close() {}
}
