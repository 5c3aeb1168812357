package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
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
  private record LogEntry(Budget budget, String key, long stamp, boolean local) {}

  private final Map<LogEntry, Renewal> unsent = new HashMap<>();

  /** Adds a slot to the next {@link #send}, and gives the receipt that it has afterwards. */
  CompletableFuture<Verdict> add(Claim slot, Verdict receipt) {
    Claim held = slot.withReceipt(receipt);
    LogEntry entry =
        new LogEntry(slot.budget(), slot.key(), held.stamp(), held.wasChargedLocally());
    Renewal renewal = unsent.computeIfAbsent(entry, first -> new Renewal(receipt));
    renewal.cost += slot.cost();
    return renewal.receipt;
  }

  void send(AsyncStore store) {
    for (Iterator<Map.Entry<LogEntry, Renewal>> all = unsent.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<LogEntry, Renewal> next = all.next();
      next.getValue().send(next.getKey(), store);
      all.remove();
    }
  }

  private static final class Renewal {
    final CompletableFuture<Verdict> receipt = new CompletableFuture<>();
    final Verdict previous;
    long cost;

    Renewal(Verdict previous) {
      this.previous = previous;
    }

    /**
     * Slots that Redis did not renew keep their receipt. If it ran the command after all, the next
     * one takes as many of other calls' slots from the old entry. That admits nobody, because the
     * unknown renewal has left the same number in a newer entry.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // the outcome goes to the receipt
    void send(LogEntry entry, AsyncStore store) {
      CompletableFuture.completedFuture(new Claim(entry.budget(), entry.key(), cost, previous))
          .thenCompose(all -> store.decide(Action.RENEW, List.of(all)))
          .whenComplete(
              (verdicts, failure) -> {
                boolean missed = failure != null || (verdicts.get(0).degraded() && !entry.local());
                receipt.complete(missed ? previous : verdicts.get(0));
              });
    }
  }
}
