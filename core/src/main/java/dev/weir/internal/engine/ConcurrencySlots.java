package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Hold;
import dev.weir.internal.store.Verdict;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * The slots that this instance's running calls hold under concurrency limits. A slot is a charge in
 * the store, which is renewed while the call runs, and expires by itself if this JVM dies.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a release that fails is left to expire
final class ConcurrencySlots {
  /** Nobody knows when a call will end, so clients are told to try again soon. */
  private static final long RETRY_MILLIS = 1_000;

  /** The slots, each with its caller's handle. One whose handle is lost is released. */
  private final Map<Slot, WeakReference<Hold>> held = new ConcurrentHashMap<>();

  private final SlotRenewals renewals = new SlotRenewals();
  private final AsyncStore store;
  private final LongSupplier ticker;

  /** The ticker gives milliseconds that never step back. */
  ConcurrencySlots(AsyncStore store, LongSupplier ticker) {
    this.store = store;
    this.ticker = ticker;
  }

  /** Takes on the slots that a decision has charged, and adds their handle to its verdicts. */
  List<Verdict> hold(Action action, List<Claim> claims, List<Verdict> verdicts) {
    List<Slot> slots = new ArrayList<>(1);
    List<Verdict> answers = new ArrayList<>(verdicts);
    for (int i = 0; i < claims.size(); i++) {
      Verdict verdict = verdicts.get(i);
      if (verdict.budget().isHeld()) {
        answers.set(i, verdict.retryWithin(RETRY_MILLIS));
        if (action == Action.ACQUIRE && verdict.isChargedIn(verdicts)) {
          slots.add(new Slot(claims.get(i), verdict, ticker.getAsLong()));
        }
      }
    }
    if (!slots.isEmpty()) {
      Hold handle = new Handle(slots);
      slots.forEach(slot -> held.put(slot, new WeakReference<>(handle)));
      answers.replaceAll(verdict -> verdict.holding(handle));
    }
    return answers;
  }

  /** Renews the slots that are a third spent. It is to be called several times a second. */
  synchronized void renew() {
    long now = ticker.getAsLong();
    held.forEach(
        (slot, handle) -> {
          if (handle.get() == null) {
            release(slot);
          } else {
            slot.renewIfDue(now, renewals);
          }
        });
    renewals.send(store);
  }

  /** Completes when the store has answered the release of every slot. */
  CompletableFuture<?> releaseAll() {
    synchronized (this) {
      renewals.send(store);
    }
    return release(held.keySet());
  }

  private CompletableFuture<?> release(Collection<Slot> slots) {
    return CompletableFuture.allOf(
        slots.stream().map(this::release).toArray(CompletableFuture<?>[]::new));
  }

  private CompletableFuture<?> release(Slot slot) {
    return slot.release(store).whenComplete((answer, failure) -> held.remove(slot));
  }

  private final class Handle implements Hold {
    private final List<Slot> slots;

    Handle(List<Slot> slots) {
      this.slots = slots;
    }

    @Override
    public void release() {
      ConcurrencySlots.this.release(slots).join();
    }

    @Override
    public void releaseLater() {
      ConcurrencySlots.this.release(slots);
    }
  }
}
