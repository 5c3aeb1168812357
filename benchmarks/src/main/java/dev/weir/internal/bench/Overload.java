package dev.weir.internal.bench;

import dev.weir.internal.bench.OpenLoop.Flow;
import dev.weir.internal.bench.OpenLoop.Sent;
import dev.weir.internal.support.Spelling;
import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command behind {@code scripts/bench overload}. Each story runs on a new Tomcat. */
public final class Overload {
  private static final int CAPACITY = 200;

  /** A story's traffic, and what is read from its results, by the title of a row. */
  private record Story(
      List<Flow> flows, Function<List<Sent>, List<Map.Entry<String, String>>> rows) {}

  private static final List<Story> STORIES =
      List.of(
          new Story(
              List.of(
                  new Flow("calm", "browse", 2_000, 100, 0, 3),
                  new Flow("crowd", "browse", 2_000, 540, 3, 13),
                  new Flow("buyers", "checkout", 2_000, 60, 3, 13),
                  new Flow("after", "browse", 2_000, 100, 13, 20)),
              sent ->
                  List.of(
                      Map.entry(
                          "Answers in time, of capacity",
                          percent(served(sent, "", 6, 13).count() / 7.0 / CAPACITY)),
                      Map.entry("p99 of those answers", p99(served(sent, "", 6, 13))),
                      Map.entry(
                          "Checkout (a tenth of the load) served, in a crowd of 2,000",
                          share(sent, "buyers", 6, 13)),
                      Map.entry(
                          "Served from 3 s after the load falls", share(sent, "after", 16, 20)))),
          new Story(
              List.of(
                  new Flow("quiet", "browse", 20, 100, 0, 11),
                  new Flow("flood", "browse", 1, 500, 3, 11)),
              sent ->
                  List.of(
                      Map.entry(
                          "20 quiet tenants served, while one floods",
                          share(sent, "quiet", 6, 11)))),
          new Story(
              List.of(
                  new Flow("mix", "quick", 2_000, 100, 0, 11),
                  new Flow("mix", "browse", 2_000, 100, 0, 11),
                  new Flow("mix", "slow", 2_000, 40, 0, 11)),
              sent ->
                  List.of(
                      Map.entry(
                          "A healthy mix of 1, 40 and 700 ms routes served",
                          share(sent, "mix", 3, 11)))),
          new Story(
              List.of(new Flow("crowd", "browse", 2_000, 600, 0, 9)),
              sent ->
                  List.of(
                      Map.entry(
                          "A cold JVM that starts into overload: answers in time, of capacity",
                          percent(served(sent, "", 3, 9).count() / 6.0 / CAPACITY)))),
          new Story(
              List.of(
                  new Flow("calm", "compute", 2_000, 50, 0, 4),
                  new Flow("crowd", "compute", 2_000, 450, 4, 12)),
              sent ->
                  List.of(
                      Map.entry(
                          "CPU-bound work of 10 ms, 450 a second: answers in time a second, and their p99",
                          Math.round(served(sent, "", 7, 12).count() / 5.0)
                              + ", "
                              + p99(served(sent, "", 7, 12))))));

  private Overload() {}

  /**
   * Prints the table. Unless the arguments name some of the contenders, it writes it into the
   * performance page.
   */
  public static void main(String[] arguments) throws IOException {
    List<Bouncer> all = List.of(Bouncer.values());
    List<Bouncer> bouncers =
        arguments.length == 0
            ? all
            : Stream.of(arguments).map(name -> Spelling.choose("contender", name, all)).toList();
    Map<String, StringBuilder> rows = new LinkedHashMap<>();
    for (Story story : STORIES) {
      for (Bouncer bouncer : bouncers) {
        for (Map.Entry<String, String> row : story.rows().apply(run(bouncer, story.flows()))) {
          rows.computeIfAbsent(row.getKey(), title -> new StringBuilder("| " + title + " |"))
              .append(" ")
              .append(row.getValue())
              .append(" |");
        }
      }
    }
    String table =
        bouncers.stream()
                .map(bouncer -> bouncer.title)
                .collect(Collectors.joining(" | ", "| | ", " |\n|---|"))
            + "--:|".repeat(bouncers.size())
            + "\n"
            + String.join("\n", rows.values());
    System.out.println(table);
    if (arguments.length == 0) {
      Page.PERFORMANCE.replace("overload", table, List.of());
    }
  }

  private static List<Sent> run(Bouncer bouncer, List<Flow> flows) throws IOException {
    int port = Ports.free();
    try (Child tomcat = bouncer.start(port)) {
      tomcat.await("Tomcat listens", () -> tomcat.out().contains("ready"));
      if (tomcat.err().contains("SEVERE")) {
        throw new IllegalStateException("VOID: " + tomcat.err());
      }
      return OpenLoop.run(port, flows);
    }
  }

  private static Stream<Sent> between(List<Sent> sent, String flow, int from, int to) {
    return sent.stream()
        .filter(each -> each.flow().startsWith(flow) && each.at() >= from && each.at() < to);
  }

  private static Stream<Sent> served(List<Sent> sent, String flow, int from, int to) {
    return between(sent, flow, from, to).filter(Sent::wasServed);
  }

  private static String share(List<Sent> sent, String flow, int from, int to) {
    return percent(
        (double) served(sent, flow, from, to).count() / between(sent, flow, from, to).count());
  }

  private static String p99(Stream<Sent> served) {
    double[] latencies = served.mapToDouble(Sent::latency).sorted().toArray();
    return latencies.length == 0
        ? "none"
        : Math.round(1_000 * latencies[(int) (0.99 * (latencies.length - 1))]) + " ms";
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
