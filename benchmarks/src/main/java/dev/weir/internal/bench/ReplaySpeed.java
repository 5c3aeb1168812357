package dev.weir.internal.bench;

import dev.weir.testkit.Child;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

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

  /**
   * The same request in each format. Its parts are the client, the time, the method, the target and
   * the status.
   */
  private enum Format {
    COMBINED(
        "Combined",
        "dd/MMM/yyyy:HH:mm:ss Z",
        "%s - - [%s] \"%s %s HTTP/1.1\" %d 512 \"https://shop.example/\" \"Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0\"\n"),
    JSON(
        "nginx's JSON",
        "yyyy-MM-dd'T'HH:mm:ssxxx",
        """
        {"remote_addr":"%s","time_iso8601":"%s","request_method":"%s","request_uri":"%s","status":%d,\
        "body_bytes_sent":512,"http_referer":"https://shop.example/",\
        "http_user_agent":"Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0"}
        """);

    private final String title;
    private final DateTimeFormatter time;
    private final String line;

    Format(String title, String time, String line) {
      this.title = title;
      this.time = DateTimeFormatter.ofPattern(time, Locale.US).withZone(ZoneOffset.UTC);
      this.line = line;
    }
  }

  /** Takes the path of weir-cli.jar. */
  public static void main(String[] arguments) throws IOException {
    StringBuilder table = new StringBuilder("| Format | Lines a second | Range |\n|---|--:|--:|\n");
    for (Format format : Format.values()) {
      double[] rates = measure(arguments[0], format);
      table.append(
          String.format(
              Locale.ROOT,
              "| %s | %,.0f | %,.0f–%,.0f |\n",
              format.title,
              rates[ROUNDS / 2],
              rates[0],
              rates[ROUNDS - 1]));
    }
    System.out.print(table);
    Page.PERFORMANCE.replace("replay", table.toString(), List.of());
  }

  /** Gives the rates of the rounds, in order. */
  private static double[] measure(String jar, Format format) throws IOException {
    Path rules = Files.writeString(Files.createTempFile("weir-", ".yaml"), RULES);
    Path log = Files.createTempFile("weir-", ".log");
    try {
      write(log, format);
      return DoubleStream.generate(() -> replay(jar, rules, log)).limit(ROUNDS).sorted().toArray();
    } finally {
      Files.delete(rules);
      Files.delete(log);
    }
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
  private static void write(Path log, Format format) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    Instant start = Instant.parse("2026-01-01T00:00:00Z");
    try (Writer out = Files.newBufferedWriter(log)) {
      for (int line = 0; line < LINES; line++) {
        int client = (int) (CLIENTS * Math.pow(random.nextDouble(), 4));
        boolean isLogin = line % 50 == 0;
        out.write(
            String.format(
                Locale.ROOT,
                format.line,
                "10.0." + client / 256 + "." + client % 256,
                format.time.format(start.plusSeconds(line / LINES_A_SECOND)),
                isLogin ? "POST" : "GET",
                isLogin ? "/login" : "/api/items/" + random.nextInt(10_000) + "?page=2",
                isLogin ? 401 : 200));
      }
    }
  }
}
