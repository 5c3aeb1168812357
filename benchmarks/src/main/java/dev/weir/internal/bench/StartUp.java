package dev.weir.internal.bench;

import dev.weir.internal.support.Counts;
import dev.weir.testkit.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times a Spring Boot jar from launch until it has started, with and without the agent. */
public final class StartUp {
  private static final int DEFAULT_ROUNDS = 9;

  private StartUp() {}

  /** Takes the agent's jar, the application's jar and, optionally, the number of rounds. */
  public static void main(String[] arguments) {
    List<String> plain = List.of("-jar", arguments[1]);
    List<String> limited = List.of("-javaagent:" + arguments[0], "-jar", arguments[1]);
    int rounds = arguments.length > 2 ? Counts.between(1, 1000, arguments[2]) : DEFAULT_ROUNDS;
    double[] without = new double[rounds];
    double[] with = new double[rounds];
    millisToStart(limited); // fills the file cache
    // They take turns, so that a change in the machine's load falls on both.
    for (int round = 0; round < rounds; round++) {
      without[round] = millisToStart(plain);
      with[round] = millisToStart(limited);
    }
    System.out.printf("Java %s; median of %d rounds%n", Runtime.version(), rounds);
    double base = report("without the agent", without);
    double added = report("with the agent", with) - base;
    System.out.printf(Locale.ROOT, "The agent adds %.0f ms, %.1f%%%n", added, 100 * added / base);
  }

  private static double millisToStart(List<String> options) {
    List<String> command = new ArrayList<>(options);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--server.address=127.0.0.1", "--server.port=0"));
    long start = System.nanoTime();
    try (Child application = Child.start(command, Map.of())) {
      application.await("it has started", () -> application.out().contains("process running for"));
      return (System.nanoTime() - start) / 1e6;
    }
  }

  /** Prints a row, and gives its median. */
  private static double report(String title, double[] millis) {
    double[] sorted = Arrays.stream(millis).sorted().toArray();
    int last = sorted.length - 1;
    double median = (sorted[last / 2] + sorted[sorted.length / 2]) / 2;
    System.out.printf(
        Locale.ROOT, "  %-18s %,6.0f ms (%,.0f - %,.0f)%n", title, median, sorted[0], sorted[last]);
    return median;
  }
}
