package dev.weir.internal.cli.replay;

import static java.util.stream.Collectors.joining;

import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.runtime.fleet.KeyMasks;
import dev.weir.internal.store.Keys;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The clients that one limit refuses most, by lossy counting. The counts are exact until the table
 * is full. Then the less refused half is dropped, and a newcomer may have had as many as those.
 */
final class TopRefused {
  private static final int MAX_SHOWN = 200;

  /**
   * A client, which may have had up to {@code missed} more refusals.
   *
   * @param masked the client without its secrets, for a page that is passed around
   */
  record Row(String client, String masked, long refusals, long missed) {}

  private final Map<String, Row> rows = new HashMap<>();
  private final List<ValueExtractor> sources;
  private final int capacity;
  private long floor;

  TopRefused(List<ValueExtractor> sources, int capacity) {
    this.sources = sources;
    this.capacity = capacity;
  }

  void count(String key) {
    if (rows.size() >= capacity) {
      floor = rows.values().stream().mapToLong(TopRefused::most).sorted().toArray()[capacity / 2];
      rows.values().removeIf(row -> most(row) <= floor);
    }
    rows.compute(
        Keys.brief(key),
        (brief, row) ->
            row == null
                ? new Row(show(key), KeyMasks.show(key, sources), 1, floor)
                : new Row(row.client(), row.masked(), row.refusals() + 1, row.missed()));
  }

  /** The most refusals that a client can have had who is not in the table. */
  long floor() {
    return floor;
  }

  /** The most refused, in order. */
  List<Row> top(int count) {
    return rows.values().stream()
        .sorted(Comparator.comparingLong(Row::refusals).reversed().thenComparing(Row::client))
        .limit(count)
        .toList();
  }

  private static long most(Row row) {
    return row.refusals() + row.missed();
  }

  private String show(String key) {
    List<String> values = Keys.values(key);
    String text =
        IntStream.range(0, values.size())
            .mapToObj(
                i ->
                    KeyMasks.isRaw(sources.get(i))
                        ? KeyMasks.decoded(values.get(i))
                        : values.get(i))
            .collect(joining(" + "));
    return text.substring(0, Math.min(MAX_SHOWN, text.length()))
        + (Keys.isAnonymous(key) ? " (no key)" : "");
  }
}
