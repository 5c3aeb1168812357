package dev.weir.internal.bench;

import dev.weir.internal.support.Counts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code scripts/bench http}. */
@Command(
    name = "scripts/bench http",
    description = "Loads Tomcat with wrk: bare, with Weir, and with its own filter.",
    showDefaultValues = true)
public final class OverHttp implements Callable<Integer> {
  @Option(names = "--rounds", description = "Timed turns of each server.")
  private int rounds = 30;

  @Option(names = "--seconds", description = "The length of a turn.")
  private int seconds = 1;

  @Option(names = "--warm-up", paramLabel = "<seconds>", description = "A first, untimed turn.")
  private int warmUp = 25;

  @Option(names = "--help", usageHelp = true, description = "Prints this.")
  boolean help;

  private OverHttp() {}

  /** Prints the table and writes it into the performance page. Exits with 1 if the run is void. */
  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new OverHttp())
            .registerConverter(int.class, it -> Counts.between(1, 80, it))
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    try (Server bare = new Server(Door.BARE);
        Server filter = new Server(Door.FILTER);
        Server agent = new Server(Door.AGENT);
        Server silent = new Server(Door.SILENT_AGENT);
        Server peer = new Server(Door.TOMCAT_FILTER);
        Server headers = new Server(Door.HEADERS_ALONE)) {
      List<Server> servers = List.of(bare, filter, agent, silent, peer, headers);
      for (Server server : servers) {
        server.verify();
      }
      servers.forEach(server -> server.load(warmUp));
      for (int round = 0; round < rounds; round++) {
        for (int turn = 0; turn < servers.size(); turn++) {
          servers.get((round + turn) % servers.size()).measure(seconds);
        }
      }
      report(servers, bare.rates());
    }
    return 0;
  }

  private void report(List<Server> servers, Rounds bare) {
    StringBuilder text =
        new StringBuilder(
            "Java "
                + Runtime.version()
                + ", wrk on loopback, 16 connections; median of "
                + rounds
                + " rounds of "
                + seconds
                + " s.\n\n");
    text.append("| Server | Requests a second | Range | Of bare |\n|---|--:|--:|--:|\n");
    List<Page.Row> rows = new ArrayList<>();
    for (Server server : servers) {
      Rounds rates = server.rates();
      double share = rates.ratioTo(bare);
      text.append(
          String.format(
              Locale.ROOT,
              "| %s | %,.0f | %,.0f–%,.0f | %.0f%% |\n",
              server.door.title,
              rates.median(),
              rates.least(),
              rates.most(),
              100 * share));
      if (server.door == Door.FILTER || server.door == Door.AGENT) {
        rows.add(new Page.Row(server.door.title + ", to bare", share, 0.97));
      }
    }
    System.out.print(text);
    Page.PERFORMANCE.replace("http", text.toString(), rows);
  }
}
