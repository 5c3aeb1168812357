package dev.weir.internal.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** The rounds of one workload, and the table that compares them. */
final class Standings {
  static final String HEADER =
      """
      | Work | Library | Decisions a second | Range of the rounds | p99, µs | Admitted \
      | Redis CPU a decision, µs | Script calls a second | To the best peer |
      |---|---|--:|--:|--:|--:|--:|--:|--:|
      """;

  private final Map<Contender, List<Trial>> rounds = new LinkedHashMap<>();

  void add(Contender contender, Trial trial) {
    rounds.computeIfAbsent(contender, first -> new ArrayList<>()).add(trial);
  }

  /** A degraded decision skips Redis, so even one would flatter the figures. */
  boolean isVoid() {
    return degraded() > 0;
  }

  /** The contender's ratio to the best peer, if a peer ran. */
  OptionalDouble ratio(Contender contender) {
    return rounds.keySet().stream()
        .filter(Contender::peer)
        .mapToDouble(peer -> rates(contender).ratioTo(rates(peer)))
        .min();
  }

  /** Rows of Markdown, to go under {@link #HEADER}. */
  String rows(String title) {
    if (isVoid()) {
      return format("| %s | VOID: %,d decisions were made without Redis |\n", title, degraded());
    }
    StringBuilder table = new StringBuilder();
    rounds.forEach(
        (contender, trials) ->
            table.append(row(table.isEmpty() ? title : "", contender, Trial.sum(trials))));
    return table.toString();
  }

  private String row(String title, Contender contender, Trial all) {
    Rounds rates = rates(contender);
    OptionalDouble ratio = ratio(contender);
    return format(
        "| %s | `%s` | %,.0f | %,.0f–%,.0f | %,.1f | %.0f%% | %.3g | %,.0f | %s |\n",
        title,
        contender,
        rates.median(),
        rates.least(),
        rates.most(),
        all.latencies().getValueAtPercentile(99) / 1e3,
        100.0 * all.admitted() / all.decisions(),
        all.redis().cpuSeconds() * 1e6 / all.decisions(),
        all.redis().scriptCalls() * 1e9 / all.nanos(),
        contender.peer() || ratio.isEmpty() ? "" : format("%.2f×", ratio.getAsDouble()));
  }

  private Rounds rates(Contender contender) {
    return new Rounds(
        rounds.getOrDefault(contender, List.of()).stream().map(Trial::perSecond).toList());
  }

  private long degraded() {
    return rounds.values().stream().flatMap(List::stream).mapToLong(Trial::degraded).sum();
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
