package dev.weir.internal.store.memory;

import dev.weir.internal.store.algorithm.Balance;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;

/** The balances of all stocks. They are never evicted; only expired ones are dropped. */
public final class Balances {
  private final Map<List<String>, Balance> balances = new ConcurrentHashMap<>();
  private final IntSupplier lockOrder;

  Balances(IntSupplier lockOrder) {
    this.lockOrder = lockOrder;
  }

  /** The key's balance, or else a blank one that is not kept. Its monitor guards it. */
  public Balance look(String stockId, String key) {
    Balance balance = balances.get(List.of(stockId, key));
    return balance == null ? blank() : balance;
  }

  /** Starts a balance that lasts until a time, unless the key has one. */
  public boolean initialize(String stockId, String key, long units, long until, long now) {
    Balance fresh = blank();
    fresh.initialize(units, until);
    return fresh.equals(
        balances.merge(
            List.of(stockId, key), fresh, (old, unused) -> old.exists(now) ? old : fresh));
  }

  void sweep(long now) {
    balances.values().removeIf(balance -> !balance.exists(now));
  }

  private Balance blank() {
    Balance balance = new Balance();
    balance.lockOrder = lockOrder.getAsInt();
    return balance;
  }
}
