package dev.weir.internal.enforce;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.internal.engine.Decider;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** What one decision has paid to one state. It is for one thread at a time. */
final class Account {
  private final Decider decider;
  private final PermitRequest request;

  /** Each has its receipt, since a refund goes only to the window that was charged. */
  private final Deque<PermitRequest> payments = new ArrayDeque<>(2);

  private CompletableFuture<?> lastChange = completedFuture(this);
  private long paid;

  /** Opens one with what the decision has charged, which for a count of failures is nothing. */
  Account(Decider decider, PermitRequest request, LimitResult result) {
    this.decider = decider;
    this.request = request;
    if (!isOfFailures()) {
      payments.push(request.withReceipt(result));
      paid = request.cost();
    }
  }

  boolean isOfFailures() {
    return request.spec().role() == BanRole.FAILURES;
  }

  /** Charges or refunds the difference to what has been paid, once the last change is through. */
  CompletableFuture<?> bringTo(long owed) {
    long difference = owed - paid;
    paid = owed;
    if (difference != 0) {
      lastChange =
          lastChange.thenCompose(done -> difference > 0 ? charge(difference) : refund(-difference));
    }
    return lastChange;
  }

  /** Forgets all that the key has spent. In an outage only this server does. */
  CompletableFuture<?> reset() {
    return lastChange
        .thenCompose(done -> decider.adjust(Action.RESET, request))
        .handle((result, outage) -> this);
  }

  private CompletableFuture<Void> charge(long amount) {
    PermitRequest more = new PermitRequest(request.spec(), request.key(), amount);
    return decider
        .adjust(Action.CHARGE, more)
        .thenAccept(result -> payments.push(more.withReceipt(result)));
  }

  private CompletableFuture<Void> refund(long amount) {
    PermitRequest newest = payments.pop();
    long part = Math.min(amount, newest.cost());
    if (part < newest.cost()) {
      payments.push(newest.costing(newest.cost() - part));
    }
    CompletableFuture<LimitResult> refunded = decider.adjust(Action.REFUND, newest.costing(part));
    return part == amount
        ? CompletableFuture.allOf(refunded)
        : CompletableFuture.allOf(refunded, refund(amount - part));
  }
}
