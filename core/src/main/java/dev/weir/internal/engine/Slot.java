package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What one call holds under one concurrency limit. Its renewals and its release take turns, since
 * each needs the receipt of the one before.
 */
final class Slot {
  private final PermitRequest request;
  private CompletableFuture<LimitResult> receipt;
  private long renewed;
  private @Nullable CompletableFuture<?> released;

  Slot(PermitRequest request, LimitResult charge, long now) {
    this.request = request;
    this.receipt = CompletableFuture.completedFuture(charge);
    this.renewed = now;
  }

  String limit() {
    return request.spec().name();
  }

  synchronized void renewIfDue(long now, SlotRenewals renewals) {
    boolean due = now - renewed >= request.spec().rate().period() / 3;
    if (due && released == null && receipt.isDone()) {
      receipt = renewals.add(request, receipt.join());
      renewed = now;
    }
  }

  /** Only the first call asks the store. */
  synchronized CompletableFuture<?> release(Engine store) {
    if (released == null) {
      released =
          receipt.thenCompose(
              last -> store.decide(Action.REFUND, List.of(request.withReceipt(last))));
    }
    return released;
  }
}
