package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Makes one all-or-nothing decision over some claims, and always makes it in time. */
public interface Engine extends AutoCloseable {
  /** Gives a verdict for each claim, in order. */
  List<Verdict> decide(Action action, List<Claim> claims);

  /** Like {@link #decide}, but never blocks. */
  CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims);

  /** Acquires from a single budget. */
  default Verdict acquire(Budget budget, String key, long cost) {
    return decide(Action.ACQUIRE, List.of(new Claim(budget, key, cost))).get(0);
  }

  @Override
  void close();
}
