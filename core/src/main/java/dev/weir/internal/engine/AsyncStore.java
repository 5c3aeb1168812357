package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Where concurrency slots are renewed and released. */
interface AsyncStore {
  /** Gives a verdict for each claim, in time and without blocking. */
  CompletableFuture<List<Verdict>> decide(Action action, List<Claim> claims);
}
