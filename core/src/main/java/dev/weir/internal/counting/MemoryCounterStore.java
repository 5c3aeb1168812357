package dev.weir.internal.counting;

import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;

/**
 * Totals on the heap, which are never evicted. It does in memory what counter.lua does in Redis.
 */
record MemoryCounterStore(Cells cells, String id, long ttl) implements CounterStore {
  @Override
  public long add(String key, long delta) {
    return cells.change(
        List.of(id, key), ttl, cell -> cell.total = CounterStore.sum(key, cell.total, delta));
  }

  @Override
  public long get(String key) {
    return cells.change(List.of(id, key), 0, cell -> cell.total);
  }

  @Override
  public boolean once(String key, String member, boolean in) {
    ToLongFunction<Cell> step =
        cell -> {
          if (cell.members.contains(member) == in) {
            return 0;
          }
          cell.total = CounterStore.sum(key, cell.total, in ? 1 : -1);
          return (in ? cell.members.add(member) : cell.members.remove(member)) ? 1 : 0;
        };
    return cells.change(List.of(id, key), ttl, step) == 1;
  }

  @Override
  public long drain(String key, String drainId) {
    long now = cells.clock.millis();
    return cells
        .drains
        .compute(
            List.of(id, key, drainId),
            (name, before) ->
                before != null && now < before.forgotten()
                    ? before
                    : new Drain(
                        cells.change(List.of(id, key), 0, Cell::empty), now + DRAIN_MEMORY_MILLIS))
        .total();
  }

  private record Drain(long total, long forgotten) {}

  private static final class Cell {
    final Set<String> members = new HashSet<>(0);
    long total;
    volatile long expires = Long.MAX_VALUE;

    long empty() {
      long was = total;
      total = 0;
      expires = members.isEmpty() ? Long.MAX_VALUE : expires;
      return was;
    }
  }

  /** The cells of all counters. Each is guarded by its entry in the map. */
  static final class Cells {
    private final Map<List<String>, Cell> byName = new ConcurrentHashMap<>();
    private final Map<List<String>, Drain> drains = new ConcurrentHashMap<>();
    private final InstantSource clock;

    Cells(InstantSource clock) {
      this.clock = clock;
    }

    void sweep() {
      long now = clock.millis();
      byName
          .keySet()
          .forEach(
              name ->
                  byName.computeIfPresent(name, (same, cell) -> now < cell.expires ? cell : null));
      drains.values().removeIf(drain -> drain.forgotten() <= now);
    }

    private long change(List<String> name, long ttl, ToLongFunction<Cell> step) {
      long[] result = new long[1];
      long now = clock.millis();
      byName.compute(
          name,
          (same, old) -> {
            Cell cell = old == null || old.expires <= now ? new Cell() : old;
            result[0] = step.applyAsLong(cell);
            if (ttl > 0 && cell.expires == Long.MAX_VALUE) {
              cell.expires = now + ttl;
            }
            boolean blank =
                cell.total == 0 && cell.members.isEmpty() && cell.expires == Long.MAX_VALUE;
            return blank ? null : cell;
          });
      return result[0];
    }
  }
}
