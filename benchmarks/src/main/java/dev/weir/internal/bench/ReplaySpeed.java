package dev.weir.internal.bench;

import dev.weir.testkit.Child;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** The lines a second that the packaged command line replays, from launch to exit. */
public final class ReplaySpeed {
  private static final int LINES = 3_000_000;
  private static final int LINES_A_SECOND = 1_000;
  private static final int CLIENTS = 50_000;
  private static final int ROUNDS = 3;
  private static final String RULES =
      """
      limits:
        api: {http: /api/**, rate: 100/min}
        login: {http: POST /login, rate: 5/15m, algorithm: sliding-window, count: 401}
      """;

  private ReplaySpeed() {}

  /** Takes the path of weir-cli.jar. */
  public static void main(String[] arguments) throws IOException {
    Path rules = Files.writeString(Files.createTempFile("weir-", ".yaml"), RULES);
    Path log = Files.createTempFile("weir-", ".log");
    double[] rates = new double[ROUNDS];
    try {
      write(log);
      Arrays.setAll(rates, round -> replay(arguments[0], rules, log));
    } finally {
      Files.delete(rules);
      Files.delete(log);
    }
    Arrays.sort(rates);
    String result =
        String.format(
            Locale.ROOT,
            "%,.0f lines a second, the median of %d runs (%,.0f–%,.0f).\n",
            rates[ROUNDS / 2],
            ROUNDS,
            rates[0],
            rates[ROUNDS - 1]);
    System.out.print(result);
    Page.PERFORMANCE.replace("replay", result, List.of());
  }

  private static double replay(String jar, Path rules, Path log) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    long start = System.nanoTime();
    try (Child cli =
        Child.start(
            List.of(java, "-jar", jar, "replay", "--json", rules.toString(), log.toString()),
            Map.of())) {
      if (cli.exitCode() != 0 || !cli.out().startsWith("{\"requests\":" + LINES + ",")) {
        throw new IllegalStateException(
            "VOID: not every line was replayed\n" + cli.out() + cli.err());
      }
      return LINES * 1e9 / (System.nanoTime() - start);
    }
  }

  /** A few clients send much of the traffic, so some of it is refused. */
  private static void write(Path log) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    try (Writer out = Files.newBufferedWriter(log)) {
      String time = "";
      for (int line = 0; line < LINES; line++) {
        int second = line / LINES_A_SECOND;
        if (line % LINES_A_SECOND == 0) {
          time =
              String.format(
                  Locale.ROOT, "01/Jan/2026:00:%02d:%02d +0000", second / 60, second % 60);
        }
        int client = (int) (CLIENTS * Math.pow(random.nextDouble(), 4));
        String request =
            line % 50 == 0
                ? "POST /login HTTP/1.1\" 401"
                : "GET /api/items/" + random.nextInt(10_000) + "?page=2 HTTP/1.1\" 200";
        out.write("10.0." + client / 256 + "." + client % 256 + " - - [" + time + "] \"" + request);
        out.write(
            " 512 \"https://shop.example/\" \"Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0\"\n");
      }
    }
  }
}
