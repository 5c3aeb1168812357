package dev.weir.internal.runtime.admin;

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
  private static final int MOST_TRACKED = 1_000;

  private record Client(String limit, String briefKey) {}

  private record Tally(String limit, String shown, LongAdder refusals) {}

  /** A client as it may be shown, and its recent refusals. */
  public record Row(String limit, String client, long refusals) {}

  private final Map<Client, Tally> tallies = new ConcurrentHashMap<>();
  private final BinaryOperator<String> mask;

  /** Takes what shows a limit's key. Only that form of it is kept. */
  public TopRefused(BinaryOperator<String> mask) {
    this.mask = mask;
  }

  /** Counts a refusal. */
  public void count(String limit, String key) {
    Client client = new Client(limit, Keys.brief(key));
    Tally tally = tallies.get(client);
    if (tally == null && tallies.size() < MOST_TRACKED) {
      tally =
          tallies.computeIfAbsent(
              client, absent -> new Tally(limit, mask.apply(limit, key), new LongAdder()));
    }
    if (tally != null) {
      tally.refusals().increment();
    }
  }

  /** Keeps the more refused half of a full table. */
  public void trim() {
    if (tallies.size() >= MOST_TRACKED) {
      tallies.entrySet().stream()
          .map(entry -> Map.entry(entry.getKey(), entry.getValue().refusals().sum()))
          .sorted(Map.Entry.comparingByValue())
          .limit(MOST_TRACKED / 2)
          .forEach(least -> tallies.remove(least.getKey()));
    }
  }

  /** Halves every count, so that the past fades. */
  public void fade() {
    tallies.values().forEach(tally -> tally.refusals().add(-(tally.refusals().sum() + 1) / 2));
    tallies.values().removeIf(tally -> tally.refusals().sum() <= 0);
  }

  /** The most refused, in order. */
  public List<Row> top(int rows) {
    return tallies.values().stream()
        .map(tally -> new Row(tally.limit(), tally.shown(), tally.refusals().sum()))
        .sorted(Comparator.comparingLong(Row::refusals).reversed())
        .limit(rows)
        .toList();
  }
}
