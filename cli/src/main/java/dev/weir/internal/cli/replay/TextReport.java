package dev.weir.internal.cli.replay;

import dev.weir.internal.support.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A report for the terminal, and for programs. */
public final class TextReport {
  private TextReport() {}

  /** The report as lines. */
  public static List<String> lines(Report report) {
    List<String> lines = new ArrayList<>(List.of(headline(report)));
    for (Report.Limit limit : report.limits()) {
      lines.addAll(List.of("", title(limit)));
      facts(limit).forEach(fact -> lines.add("  " + fact));
      limit
          .offenders()
          .forEach(row -> lines.add(format("  %,10d  %s", row.refusals(), row.client())));
    }
    List<String> caveats = caveats(report);
    if (!caveats.isEmpty()) {
      lines.add("");
      lines.addAll(caveats);
    }
    return lines;
  }

  /** The report as JSON. */
  public static Json json(Report report) {
    return new Json()
        .with("requests", report.requests())
        .with("refused", report.refused())
        .with("outsideContext", report.outside())
        .with("outOfOrder", report.late())
        .with("unreadable", report.unreadable().count())
        .with("unreadableExamples", report.unreadable().examples())
        .with("limits", report.limits().stream().map(TextReport::json).toList())
        .with(
            "skipped",
            report.skipped().entrySet().stream()
                .map(
                    each -> new Json().with("limit", each.getKey()).with("reason", each.getValue()))
                .toList());
  }

  private static Json json(Report.Limit limit) {
    return new Json()
        .with("limit", limit.name())
        .with("shadow", limit.shadow())
        .with("requests", limit.requests())
        .with("refused", limit.refused())
        .with("clients", limit.clients().count())
        .with("refusedClients", limit.clients().refused())
        .with("clientsEstimated", limit.clients().areSampled())
        .with(
            "sparing",
            limit.clients().sparing().stream()
                .map(
                    each ->
                        new Json()
                            .with("rate", each.rate())
                            .with("p99", each.most())
                            .with("p999", each.nearlyAll()))
                .toList())
        .with(
            "topOffenders",
            limit.offenders().stream()
                .map(row -> new Json().with("client", row.client()).with("refused", row.refusals()))
                .toList())
        .with("notes", limit.notes());
  }

  static String headline(Report report) {
    Timeline time = report.timeline();
    return report.requests() == 0
        ? "No requests."
        : format(
            "%s would have been refused, from %s to %s.",
            share(report.refused(), report.requests(), "requests"),
            Instant.ofEpochMilli(time.start),
            Instant.ofEpochMilli(time.end));
  }

  static String title(Report.Limit limit) {
    return limit.name() + (limit.shadow() ? " (shadow, so not in the total)" : "");
  }

  static List<String> facts(Report.Limit limit) {
    Clients clients = limit.clients();
    List<String> facts = new ArrayList<>();
    facts.add(
        "refuses "
            + share(limit.refused(), limit.requests(), "requests")
            + ", of "
            + (clients.areSampled() ? "about " : "")
            + share(clients.refused(), clients.count(), "clients"));
    for (Report.Sparing each : clients.sparing()) {
      facts.add(
          format(
              "in place of %s: %s spares 99%% of clients, %s spares 99.9%%",
              each.rate(), each.with(each.most()), each.with(each.nearlyAll())));
    }
    facts.addAll(limit.notes());
    return facts;
  }

  static List<String> caveats(Report report) {
    List<String> caveats = new ArrayList<>();
    report
        .skipped()
        .forEach((limit, why) -> caveats.add("Not replayed: " + limit + ", since " + why + "."));
    if (report.outside() > 0) {
      caveats.add(format("Left out, as outside the context path: %,d.", report.outside()));
    }
    if (report.late() > 0) {
      caveats.add(
          format(
              "Left out, as too far out of order: %,d. Name rotated logs apart, or sort them.",
              report.late()));
    }
    if (report.unreadable().count() > 0) {
      caveats.add(format("Lines that could not be read: %,d.", report.unreadable().count()));
      report.unreadable().examples().forEach(line -> caveats.add("  " + line));
    }
    return caveats;
  }

  @SuppressWarnings("AnnotateFormatMethod") // not worth a dependency
  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  private static String share(long part, long whole, String what) {
    return format("%,d of %,d %s (%.2f%%)", part, whole, what, 100.0 * part / Math.max(1, whole));
  }
}
