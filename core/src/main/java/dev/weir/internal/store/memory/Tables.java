package dev.weir.internal.store.memory;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.algorithm.Tally;
import dev.weir.internal.support.Occasionally;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** All the tallies of a store, kept within its {@link Capacity}. */
final class Tables {
  /**
   * A store that only follows Redis, in case of an outage, is not worth the memory of one that
   * decides.
   */
  private static final int MAX_FOLLOWED_KEYS = 100_000;

  private final Map<String, Table> tables = new ConcurrentHashMap<>();
  private final AtomicInteger made = new AtomicInteger();
  private final Occasionally fullWarning = Occasionally.everyMinute();
  final Balances balances = new Balances(made::incrementAndGet);
  private final Capacity capacity;
  private final InstantSource clock;

  Tables(Capacity capacity, InstantSource clock) {
    this.capacity = capacity;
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

  /** Like {@link #open}, within a lower bound. If there is no room, the tally is not kept. */
  Tally openToFollow(Budget budget, String key) {
    Table table = tables.get(budget.id());
    Tally known = table == null ? null : table.get(Keys.brief(key));
    if (known != null) {
      return known;
    }
    boolean room =
        table == null
            || ((size() < MAX_FOLLOWED_KEYS || crowded(table).evict(List.of()))
                && makeRoom(1, table, List.of()));
    return room ? open(budget, key, List.of()) : newTally(budget);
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
    balances.sweep(clock.millis());
    tables.forEach(
        (id, table) -> {
          table.sweep();
          if (table.retire()) {
            tables.remove(id, table);
          }
        });
  }

  int size() {
    return capacity.keys.get();
  }

  /** Counts the bytes that a tally has gained, under its monitor. Says whether there were any. */
  boolean countGrowth(Budget budget, Tally tally) {
    int bytes = tally.takeGrowth();
    Table table = bytes == 0 ? null : tables.get(budget.id());
    if (table != null) {
      table.grow(bytes);
    }
    return bytes > 0;
  }

  boolean isOverfull() {
    return !capacity.hasRoomFor(0);
  }

  /** Evicts keys after a decision has made its tallies grow. The caller holds no monitor. */
  void trim(Budget budget, List<Tally> spared) {
    Table table = tables.get(budget.id());
    if (table != null) {
      makeRoom(0, table, spared);
    }
  }

  private @Nullable Tally add(Budget budget, String key, List<Tally> spared) {
    Table table =
        tables.computeIfAbsent(
            budget.id(), id -> new Table(budget.quota(), newTally(budget), capacity, clock));
    if (makeRoom(1, table, spared)) {
      return table.add(key, newTally(budget));
    }
    if (fullWarning.due()) {
      LOG.warn(
          "Weir tracks {} keys, and found only refused ones to evict. New keys of limit \"{}\""
              + " share one budget until there is room; raise store.max-keys",
          size(),
          budget.name());
    }
    return table.overflow();
  }

  private boolean makeRoom(int keys, Table asking, List<Tally> spared) {
    while (!capacity.hasRoomFor(keys)) {
      if (!crowded(asking).evict(spared)) {
        return false;
      }
    }
    return true;
  }

  /** The table that must give up a key, so that a flood on one limit does not wipe another. */
  private Table crowded(Table asking) {
    Table largest = asking;
    if (asking.share() * tables.size() < 1) {
      for (Table table : tables.values()) {
        largest = table.share() > largest.share() ? table : largest;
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
