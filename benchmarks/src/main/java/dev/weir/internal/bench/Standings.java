package dev.weir.internal.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** The rounds of one workload, and the table that compares them. */
final class Standings {
  private static final String ROW = "  %-12s %12s %22s %9s %9s %9s %13s%n";

  private final Workload workload;
  private final Map<Contender, List<Trial>> rounds = new LinkedHashMap<>();

  Standings(Workload workload) {
    this.workload = workload;
  }

  void add(Contender contender, Trial trial) {
    rounds.computeIfAbsent(contender, first -> new ArrayList<>()).add(trial);
  }

  /** A degraded decision skips Redis, so even one would flatter the figures. */
  boolean isVoid() {
    return degraded() > 0;
  }

  @Override
  public String toString() {
    String title =
        format("%s: threads %,d, keys %,d%n", workload, workload.threads(), workload.keyCount());
    if (isVoid()) {
      return title + format("  VOID: %,d decisions were made without Redis%n", degraded());
    }
    OptionalDouble bestPeer =
        rounds.keySet().stream().filter(Contender::peer).mapToDouble(this::median).max();
    StringBuilder table = new StringBuilder(title);
    table.append(
        format(ROW, "", "decisions/s", "range", "p50 ms", "p99 ms", "admitted", "to best peer"));
    rounds.forEach((contender, trials) -> table.append(row(contender, trials, bestPeer)));
    return table.toString();
  }

  private String row(Contender contender, List<Trial> trials, OptionalDouble bestPeer) {
    double[] rates = rates(contender);
    Trial all = Trial.together(trials);
    return format(
        ROW,
        contender,
        format("%,.0f", median(contender)),
        format("%,.0f - %,.0f", rates[0], rates[rates.length - 1]),
        format("%.3f", all.latencies().getValueAtPercentile(50) / 1e6),
        format("%.3f", all.latencies().getValueAtPercentile(99) / 1e6),
        format("%.1f%%", 100.0 * all.admitted() / all.decisions()),
        bestPeer.isEmpty() ? "" : format("%.2fx", median(contender) / bestPeer.getAsDouble()));
  }

  private double median(Contender contender) {
    double[] rates = rates(contender);
    return (rates[(rates.length - 1) / 2] + rates[rates.length / 2]) / 2;
  }

  private double[] rates(Contender contender) {
    List<Trial> trials = rounds.getOrDefault(contender, List.of());
    return trials.stream().mapToDouble(Trial::perSecond).sorted().toArray();
  }

  private long degraded() {
    return rounds.values().stream().flatMap(List::stream).mapToLong(Trial::degraded).sum();
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
