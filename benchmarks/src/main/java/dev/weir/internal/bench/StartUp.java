package dev.weir.internal.bench;

import dev.weir.internal.support.Counts;
import dev.weir.testkit.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Times a Spring Boot jar until it has started: alone, with Weir's agent and with OpenTelemetry's.
 */
public final class StartUp {
  private static final int DEFAULT_ROUNDS = 9;

  private record Run(String title, List<String> options, List<Double> millis) {
    double median() {
      List<Double> sorted = millis.stream().sorted().toList();
      return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
  }

  private StartUp() {}

  /**
   * Takes the jars of Weir's agent, OpenTelemetry's and the application, and perhaps the rounds.
   */
  public static void main(String[] arguments) {
    int rounds = arguments.length > 3 ? Counts.between(1, 1000, arguments[3]) : DEFAULT_ROUNDS;
    List<Run> runs =
        List.of(
            new Run("no agent", List.of(), new ArrayList<>()),
            new Run("Weir's agent", List.of("-javaagent:" + arguments[0]), new ArrayList<>()),
            new Run("OpenTelemetry's", openTelemetry(arguments[1]), new ArrayList<>()));
    runs.forEach(run -> millisToStart(run.options, arguments[2])); // fills the file cache
    // They take turns, so that a change in the machine's load falls on all.
    for (int round = 0; round < rounds; round++) {
      runs.forEach(run -> run.millis.add(millisToStart(run.options, arguments[2])));
    }
    System.out.printf("Java %s; median of %d rounds%n", Runtime.version(), rounds);
    runs.forEach(run -> report(run, runs.get(0).median()));
  }

  /** With no exporter and no search for a cloud, so that it contacts nothing. */
  private static List<String> openTelemetry(String jar) {
    List<String> options = new ArrayList<>(List.of("-javaagent:" + jar));
    for (String signal : List.of("traces", "metrics", "logs")) {
      options.add("-Dotel." + signal + ".exporter=none");
    }
    for (String cloud : List.of("aws", "azure", "gcp")) {
      options.add("-Dotel.resource.providers." + cloud + ".enabled=false");
    }
    return options;
  }

  private static double millisToStart(List<String> options, String jar) {
    List<String> command = new ArrayList<>(options);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-jar", jar, "--server.address=127.0.0.1", "--server.port=0"));
    long start = System.nanoTime();
    try (Child application = Child.start(command, Map.of())) {
      application.await("it has started", () -> application.out().contains("process running for"));
      return (System.nanoTime() - start) / 1e6;
    }
  }

  private static void report(Run run, double base) {
    double median = run.median();
    System.out.printf(
        Locale.ROOT,
        "  %-16s %,6.0f ms (%,.0f - %,.0f)  %+.1f%%%n",
        run.title,
        median,
        Collections.min(run.millis),
        Collections.max(run.millis),
        100 * (median - base) / base);
  }
}
