package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Hold;
import dev.weir.internal.store.Verdict;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Keeps the places of calls in flight. A place is a lease in the store, which is renewed while the
 * call runs, and expires by itself if this JVM dies.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a release that fails is left to expire
public final class HoldingEngine implements Engine {
  /** Nobody knows when a call will end, so a refused one is told to try again soon. */
  private static final long RETRY_MILLIS = 1_000;

  /** The places, each with its caller's handle. One whose handle is lost is released. */
  private final Map<Places, WeakReference<Hold>> held = new ConcurrentHashMap<>();

  private final Engine engine;
  private final LongSupplier ticker;

  /** Takes over an engine, and closes it. The ticker gives milliseconds that never step back. */
  public HoldingEngine(Engine engine, LongSupplier ticker) {
    this.engine = engine;
    this.ticker = ticker;
  }

  @Override
  public Verdict acquire(Budget budget, String key, long cost) {
    return budget.isHeld()
        ? Engine.super.acquire(budget, key, cost)
        : engine.acquire(budget, key, cost);
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    List<Verdict> verdicts = engine.decide(action, claims);
    return Claim.anyOn(claims, Budget::isHeld) ? hold(action, claims, verdicts) : verdicts;
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    CompletableFuture<List<Verdict>> decided = engine.decideAsync(action, claims);
    return Claim.anyOn(claims, Budget::isHeld)
        ? decided.thenApply(verdicts -> hold(action, claims, verdicts))
        : decided;
  }

  /** Renews the leases that are a third spent. It is to be called several times a second. */
  public void renew() {
    held.forEach(
        (places, handle) -> {
          if (handle.get() == null) {
            places.end();
          } else {
            places.renewIfDue();
          }
        });
  }

  @Override
  public void close() {
    CompletableFuture.allOf(
            held.keySet().stream().map(Places::end).toArray(CompletableFuture[]::new))
        .join();
    engine.close();
  }

  private List<Verdict> hold(Action action, List<Claim> claims, List<Verdict> verdicts) {
    List<Claim> receipts = new ArrayList<>(1);
    for (int i = 0; i < claims.size(); i++) {
      Verdict verdict = verdicts.get(i);
      if (action == Action.ACQUIRE && verdict.budget().isHeld() && verdict.isChargedIn(verdicts)) {
        receipts.add(claims.get(i).withReceipt(verdict));
      }
    }
    if (receipts.isEmpty()) {
      return verdicts.stream()
          .map(each -> each.budget().isHeld() ? each.retryWithin(RETRY_MILLIS) : each)
          .toList();
    }
    Places places = new Places(receipts);
    Hold handle = new Handle(places);
    held.put(places, new WeakReference<>(handle));
    return verdicts.stream().map(verdict -> verdict.holding(handle)).toList();
  }

  private record Handle(Places places) implements Hold {
    @Override
    public void release() {
      places.end().join();
    }

    @Override
    public void releaseLater() {
      places.end();
    }
  }

  /** Renewals and the release take turns, since each needs the receipt of the one before. */
  private final class Places {
    private final long interval;
    private CompletableFuture<List<Claim>> receipts;
    private long due;

    Places(List<Claim> first) {
      this.receipts = CompletableFuture.completedFuture(first);
      this.interval =
          first.stream().mapToLong(claim -> claim.budget().quota().period()).min().orElseThrow()
              / 3;
      this.due = ticker.getAsLong() + interval;
    }

    synchronized void renewIfDue() {
      if (ticker.getAsLong() >= due && held.containsKey(this)) {
        due = ticker.getAsLong() + interval;
        receipts =
            receipts.thenCompose(
                old ->
                    engine.decideAsync(Action.RENEW, old).thenApply(fresh -> renewed(old, fresh)));
      }
    }

    synchronized CompletableFuture<?> end() {
      return held.remove(this) == null
          ? receipts
          : receipts.thenCompose(last -> engine.decideAsync(Action.REFUND, last));
    }

    /** A lease in Redis that could not be renewed stays as it was, for the next attempt. */
    private static List<Claim> renewed(List<Claim> old, List<Verdict> verdicts) {
      List<Claim> renewed = new ArrayList<>(old.size());
      for (int i = 0; i < old.size(); i++) {
        Claim claim = old.get(i);
        boolean missed = verdicts.get(i).degraded() && !claim.wasChargedLocally();
        renewed.add(missed ? claim : claim.withReceipt(verdicts.get(i)));
      }
      return renewed;
    }
  }
}
