package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Renews slots in bulk. Those that share an entry in a key's log move to its newest entry by one
 * command, for the sum of their costs. It is for one thread at a time.
 */
final class SlotRenewals {
  private record LogEntry(LimitSpec spec, String key, long stamp, boolean local) {}

  private final Map<LogEntry, Renewal> unsent = new HashMap<>();

  /** Adds a slot to the next {@link #send}, and gives the receipt that it has afterwards. */
  CompletableFuture<LimitResult> add(PermitRequest slot, LimitResult receipt) {
    PermitRequest held = slot.withReceipt(receipt);
    LogEntry entry = new LogEntry(slot.spec(), slot.key(), held.stamp(), held.wasChargedLocally());
    Renewal renewal = unsent.computeIfAbsent(entry, first -> new Renewal(receipt));
    renewal.cost += slot.cost();
    return renewal.receipt;
  }

  void send(Engine store) {
    for (Iterator<Map.Entry<LogEntry, Renewal>> all = unsent.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<LogEntry, Renewal> next = all.next();
      next.getValue().send(next.getKey(), store);
      all.remove();
    }
  }

  private static final class Renewal {
    final CompletableFuture<LimitResult> receipt = new CompletableFuture<>();
    final LimitResult previous;
    long cost;

    Renewal(LimitResult previous) {
      this.previous = previous;
    }

    /**
     * Slots that Redis did not renew keep their receipt. If it ran the command after all, the next
     * one takes as many of other calls' slots from the old entry. That admits nobody, because the
     * unknown renewal has left the same number in a newer entry.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // the outcome goes to the receipt
    void send(LogEntry entry, Engine store) {
      CompletableFuture.completedFuture(
              new PermitRequest(entry.spec(), entry.key(), cost, previous))
          .thenCompose(all -> store.decide(Action.RENEW, List.of(all)))
          .whenComplete(
              (results, failure) -> {
                boolean missed = failure != null || (results.get(0).degraded() && !entry.local());
                receipt.complete(missed ? previous : results.get(0));
              });
    }
  }
}
