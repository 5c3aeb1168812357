package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What one call holds under one concurrency limit. Its renewals and its release take turns, since
 * each needs the receipt of the one before.
 */
final class Slot {
  private final Claim claim;
  private CompletableFuture<Verdict> receipt;
  private long renewed;
  private @Nullable CompletableFuture<?> released;

  Slot(Claim claim, Verdict charge, long now) {
    this.claim = claim;
    this.receipt = CompletableFuture.completedFuture(charge);
    this.renewed = now;
  }

  synchronized void renewIfDue(long now, SlotRenewals renewals) {
    boolean due = now - renewed >= claim.budget().quota().period() / 3;
    if (due && released == null && receipt.isDone()) {
      receipt = renewals.add(claim, receipt.join());
      renewed = now;
    }
  }

  /** Only the first call asks the store. */
  synchronized CompletableFuture<?> release(AsyncStore store) {
    if (released == null) {
      released =
          receipt.thenCompose(
              last -> store.decide(Action.REFUND, List.of(claim.withReceipt(last))));
    }
    return released;
  }
}
