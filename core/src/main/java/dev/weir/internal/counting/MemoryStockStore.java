package dev.weir.internal.counting;

import dev.weir.internal.store.algorithm.Balance;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.store.memory.Balances;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stocks on the heap. It does in memory what stock.lua does in Redis. */
public final class MemoryStockStore implements StockStore {
  private static final Answer YES = new Answer(Status.YES, 0);
  private static final Answer NO = new Answer(Status.NO, 0);
  private static final Answer UNKNOWN = new Answer(Status.UNKNOWN, 0);

  private record Take(long units, boolean givenBack, long forgotten) {}

  /** By stock, key and id. An entry changes only under its balance's monitor. */
  private final Map<List<String>, Take> takes = new ConcurrentHashMap<>();

  private final Balances balances;
  private final InstantSource clock;

  /** Keeps the units where rules can spend them. */
  public MemoryStockStore(Balances balances, InstantSource clock) {
    this.balances = balances;
    this.clock = clock;
  }

  @Override
  public Answer initialize(String stock, Item item, long ttl) {
    long now = clock.millis();
    long until = ttl == 0 ? Long.MAX_VALUE : now + ttl;
    return balances.initialize(stock, item.key(), item.units(), until, now) ? YES : NO;
  }

  @Override
  public Answer remaining(String stock, String key) {
    Balance balance = balances.look(stock, key);
    synchronized (balance) {
      long now = clock.millis();
      return balance.exists(now) ? new Answer(Status.YES, balance.units(now)) : UNKNOWN;
    }
  }

  @Override
  public Answer add(String stock, Item item) {
    Balance balance = balances.look(stock, item.key());
    synchronized (balance) {
      long now = clock.millis();
      if (!balance.exists(now)) {
        return UNKNOWN;
      }
      if (balance.units(now) + item.units() > Bounds.MAX_COUNT) {
        return new Answer(Status.TOO_MANY, 0);
      }
      balance.add(item.units());
      return new Answer(Status.YES, balance.units(now));
    }
  }

  @Override
  public Answer take(String stock, List<Item> items, String id, long memory) {
    List<Balance> found = items.stream().map(item -> balances.look(stock, item.key())).toList();
    List<Balance> inOrder =
        found.stream().sorted(Comparator.comparingInt(each -> each.lockOrder)).toList();
    return locked(inOrder, () -> takeLocked(stock, items, found, id, memory));
  }

  @Override
  public Answer giveBack(String stock, String key, String id, long memory) {
    Balance balance = balances.look(stock, key);
    synchronized (balance) {
      long now = clock.millis();
      Take take = recall(List.of(stock, key, id), now);
      if (!balance.exists(now)) {
        return UNKNOWN;
      }
      if (take == null || take.givenBack()) {
        return NO;
      }
      balance.add(take.units());
      takes.put(
          List.of(stock, key, id),
          new Take(take.units(), true, balance.noLaterThanItsEnd(now + memory)));
      return YES;
    }
  }

  /** Drops the ids that are no longer remembered. */
  public void sweep() {
    long now = clock.millis();
    takes.values().removeIf(take -> take.forgotten() <= now);
  }

  private Answer takeLocked(
      String stock, List<Item> items, List<Balance> found, String id, long memory) {
    long now = clock.millis();
    boolean enough = true;
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      Take before = recall(List.of(stock, item.key(), id), now);
      if (before == null ? !found.get(i).exists(now) : before.units() != item.units()) {
        return new Answer(before == null ? Status.UNKNOWN : Status.OTHER_AMOUNT, i);
      }
      enough &= before == null ? found.get(i).units(now) >= item.units() : !before.givenBack();
    }
    for (int i = 0; enough && i < items.size(); i++) {
      Item item = items.get(i);
      if (recall(List.of(stock, item.key(), id), now) == null) {
        found.get(i).add(-item.units());
        takes.put(
            List.of(stock, item.key(), id),
            new Take(item.units(), false, found.get(i).noLaterThanItsEnd(now + memory)));
      }
    }
    return enough ? YES : NO;
  }

  private @Nullable Take recall(List<String> name, long now) {
    Take take = takes.get(name);
    return take != null && now < take.forgotten() ? take : null;
  }

  private static Answer locked(List<Balance> inOrder, Supplier<Answer> step) {
    if (inOrder.isEmpty()) {
      return step.get();
    }
    synchronized (inOrder.get(0)) {
      return locked(inOrder.subList(1, inOrder.size()), step);
    }
  }
}
