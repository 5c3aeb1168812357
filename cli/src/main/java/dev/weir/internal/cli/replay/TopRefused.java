package dev.weir.internal.cli.replay;

import dev.weir.internal.store.Keys;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;

/**
 * The clients that are refused most, in bounded memory. While the table is full newcomers are not
 * counted; each trim makes room, so one that keeps being refused soon has its place.
 */
public final class TopRefused {
  private static final int MAX_TRACKED = 1_000;

  private record Client(String limit, String briefKey) {}

  private record Count(String limit, String shown, LongAdder refusals) {}

  /** A client as it may be shown, and its recent refusals. */
  public record Row(String limit, String client, long refusals) {}

  private final Map<Client, Count> states = new ConcurrentHashMap<>();
  private final BinaryOperator<String> mask;

  /** Takes what shows a limit's key. Only that form of it is kept. */
  public TopRefused(BinaryOperator<String> mask) {
    this.mask = mask;
  }

  /** Counts a refusal. */
  public void count(String limit, String key) {
    Client client = new Client(limit, Keys.brief(key));
    Count state = states.get(client);
    if (state == null && states.size() < MAX_TRACKED) {
      state =
          states.computeIfAbsent(
              client, absent -> new Count(limit, mask.apply(limit, key), new LongAdder()));
    }
    if (state != null) {
      state.refusals().increment();
    }
  }

  /** Keeps the more refused half of a full table. */
  public void trim() {
    if (states.size() >= MAX_TRACKED) {
      states.entrySet().stream()
          .map(entry -> Map.entry(entry.getKey(), entry.getValue().refusals().sum()))
          .sorted(Map.Entry.comparingByValue())
          .limit(MAX_TRACKED / 2)
          .forEach(least -> states.remove(least.getKey()));
    }
  }

  /** The most refused, in order. */
  public List<Row> top(int rows) {
    return states.values().stream()
        .map(state -> new Row(state.limit(), state.shown(), state.refusals().sum()))
        .sorted(Comparator.comparingLong(Row::refusals).reversed())
        .limit(rows)
        .toList();
  }
}
