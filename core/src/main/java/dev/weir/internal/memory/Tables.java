package dev.weir.internal.memory;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.algorithm.Tally;
import dev.weir.internal.log.Occasionally;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Keys;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** All the tallies of a store, kept within a bound on their number. */
final class Tables {
  private final Map<String, Table> tables = new ConcurrentHashMap<>();
  private final AtomicInteger size = new AtomicInteger();
  private final AtomicInteger made = new AtomicInteger();
  private final Occasionally fullWarning = Occasionally.everyMinute();
  final Balances balances = new Balances(made::incrementAndGet);
  private final int maxKeys;
  private final InstantSource clock;

  Tables(int maxKeys, InstantSource clock) {
    this.maxKeys = maxKeys;
    this.clock = clock;
  }

  /**
   * The key's tally, made if need be. It may be dropped by the time the caller has locked it.
   *
   * @param spared the decision's other tallies: were they evicted to make room, it would never end
   */
  Tally open(Budget budget, String key, List<Tally> spared) {
    String filed = Keys.brief(key);
    Table table = tables.get(budget.id());
    Tally tally = table == null ? null : table.get(filed);
    while (tally == null) {
      tally = budget.isStock() ? look(budget, key) : add(budget, filed, spared);
    }
    return tally;
  }

  /** The key's tally, or else a blank one that is not kept. */
  Tally look(Budget budget, String key) {
    if (budget.isStock()) {
      return balances.look(budget.id(), key);
    }
    Table table = tables.get(budget.id());
    Tally tally = table == null ? null : table.get(Keys.brief(key));
    return tally == null ? newTally(budget) : tally;
  }

  void remove(Budget budget, String key) {
    Table table = tables.get(budget.id());
    if (table != null) {
      table.remove(Keys.brief(key));
    }
  }

  void sweep() {
    long now = clock.millis();
    balances.sweep(now);
    tables.forEach(
        (id, table) -> {
          table.sweep(now);
          if (table.retire(now)) {
            tables.remove(id, table);
          }
        });
  }

  int size() {
    return size.get();
  }

  private @Nullable Tally add(Budget budget, String key, List<Tally> spared) {
    Table table =
        tables.computeIfAbsent(
            budget.id(), id -> new Table(budget.quota(), newTally(budget), size));
    table.follow(budget.quota());
    while (size.get() >= maxKeys) {
      if (!crowded(table).evict(clock.millis(), spared)) {
        if (fullWarning.due()) {
          LOG.warn(
              "Weir tracks {} keys, and found only refused ones to evict. New keys of limit \"{}\""
                  + " share one budget until there is room; raise store.max-keys",
              maxKeys,
              budget.name());
        }
        return table.overflow();
      }
    }
    return table.add(key, newTally(budget));
  }

  /** The table that must give up a key, so that a flood on one limit does not wipe another. */
  private Table crowded(Table asking) {
    Table largest = asking;
    if ((long) asking.size() * tables.size() < maxKeys) {
      for (Table table : tables.values()) {
        largest = table.size() > largest.size() ? table : largest;
      }
    }
    return largest;
  }

  private Tally newTally(Budget budget) {
    Tally tally = budget.quota().algorithm().newTally();
    tally.lockOrder = made.incrementAndGet();
    return tally;
  }
}
