package dev.weir;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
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
  public List<Verdict> decide(Action action, List<Claim> claims) {
    costs.add(claims.get(0).cost());
    return store.decide(action, claims);
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    List<Verdict> verdicts = decide(action, claims);
    return new CompletableFuture<List<Verdict>>()
        .completeAsync(() -> verdicts, slow ? answers::add : Runnable::run);
  }

  @Override
  public void close() {}
}
