package dev.weir.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.SequenceInputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  private static final String ANN = "192.0.2.1";
  private static final String BOB = "192.0.2.2";

  @TempDir Path directory;
  private Path rules;

  @BeforeEach
  void allowTwoAMinute() throws IOException {
    limits("api: {http: /api, rate: 2/m, algorithm: sliding-window}");
  }

  @Test
  void requestsAreJudgedOnTheClockOfTheLog() throws IOException {
    Path log = log(line(ANN, 0).repeat(3) + line(BOB, 1) + line(ANN, 200));

    assertThat(json(log)).startsWith(totals(5, 1)).contains("\"clients\":2,\"refusedClients\":1");
    assertThat(replay(0, log)).startsWith("1 of 5 requests (20.00%) would have been refused");
  }

  @Test
  void filesMayBeGzipAndComeInAnyOrder() throws IOException {
    Path older = Files.write(directory.resolve("access.log.1"), gzip(line(ANN, 0).repeat(3)));
    Path newer = log(line(ANN, 1800).repeat(2));

    assertThat(json(newer, older)).startsWith(totals(5, 1)).isEqualTo(json(older, newer));
  }

  @Test
  void standardInputIsReadToItsEndThoughItPausesBetweenGzipFiles() throws IOException {
    byte[] part = gzip(line(ANN, 0).repeat(2));
    InputStream original = System.in;
    System.setIn(
        new SequenceInputStream(new ByteArrayInputStream(part), new ByteArrayInputStream(part)));
    try {
      assertThat(json()).startsWith(totals(4, 2));
    } finally {
      System.setIn(original);
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no mkfifo")
  void aLogMayBeANamedPipe() throws IOException {
    Path pipe = directory.resolve("pipe");
    String script = "mkfifo \"$1\" && cat \"$2\" > \"$1\"";
    Path log = log(line(ANN, 0).repeat(3));
    try (Child writer =
        Child.start(List.of("sh", "-c", script, "sh", pipe.toString(), log.toString()), Map.of())) {
      writer.await("the pipe is there", () -> Files.exists(pipe));

      assertThat(json(pipe)).startsWith(totals(3, 1)).contains("\"unreadable\":0");
    }
  }

  @Test
  void theContextPathIsTakenOffAndOtherApplicationsAreLeftOut() throws IOException {
    Path log =
        log(
            line(ANN, 0, "/shop/api", 200).repeat(2)
                + line(ANN, 0, "/shop/%61pi;v=1", 200)
                + line(ANN, 0, "/shopping/api", 200));

    assertThat(json(log, "--context-path", "shop/"))
        .startsWith(totals(3, 1))
        .contains("\"outsideContext\":1");
    assertThat(json(log)).startsWith(totals(4, 0));
  }

  @Test
  void oneLineFromTheFutureDoesNotMakeTheRestLate() throws IOException {
    Path log =
        log(
            line(ANN, 0)
                + line(BOB, 0).replaceFirst("/20\\d\\d:", "/2099:")
                + line(ANN, 1).repeat(2));

    assertThat(json(log)).startsWith(totals(3, 1)).contains("\"outOfOrder\":0", "\"unreadable\":1");
    assertThat(replay(0, log)).contains(":2: dated far beyond its neighbours");
  }

  @Test
  void linesSlightlyOutOfOrderAreSortedAndLaterOnesAreLeftOut() throws IOException {
    assertThat(json(log(line(ANN, 100).repeat(2) + line(ANN, 0).repeat(2))))
        .startsWith(totals(4, 0))
        .contains("\"outOfOrder\":0");
    assertThat(json(log(line(BOB, 600) + line(BOB, 900) + line(ANN, 0))))
        .startsWith(totals(2, 0))
        .contains("\"outOfOrder\":1");
  }

  @Test
  void unreadableAndOverlongLinesAreCountedAndShown() throws IOException {
    String overlong = line(BOB, 0).strip() + " \"-\" \"" + "x".repeat(200_000) + "\"\n";
    Path log = log("not\ta log\n\n" + overlong + line(ANN, 0).repeat(2));

    assertThat(replay(0, log))
        .startsWith("0 of 2 requests")
        .contains("could not be read: 2.", log + ":1: not?a log", log + ":3: " + BOB)
        .hasSizeLessThan(1_000);
  }

  @Test
  void aGzipFileThatWasCutShortIsNamedAndTheOthersAreReplayed() throws IOException {
    byte[] whole = gzip(line(BOB, 0));
    for (int length : List.of(4, 20)) {
      Path cut = Files.write(directory.resolve("cut.gz"), Arrays.copyOf(whole, length));

      assertThat(replay(0, cut, log(line(ANN, 0))))
          .startsWith("0 of 1 requests")
          .contains(cut + ":1: the rest cannot be read (it ends too soon)");
    }
  }

  @Test
  void aMissingFileOrOneWithNoRequestsIsAMistake() throws IOException {
    assertThat(replay(1, directory.resolve("absent"))).contains("absent: no such file");
    assertThat(replay(1, log("prose\n"))).contains("could not be read: 1.");
  }

  @Test
  void rulesThatALogCannotFeedAreNamed() throws IOException {
    limits(
        "keyed: {http: /api, rate: 1/h, key: 'header:X-Api-Key'}",
        "login: {http: /api, rate: 1/h, count: 'redirect:/login'}",
        "method: {rate: 1/h}");

    assertThat(replay(0, log(line(ANN, 0).repeat(3))))
        .startsWith("0 of 3 requests")
        .containsIgnoringCase("Not replayed: keyed, since the log has no header:X-Api-Key")
        .contains("login, since a log has no redirect", "method, since it has no http route");
  }

  @Test
  void conditionsAreTestedOnWhatALogHas() throws IOException {
    limits(
        "old: {http: /api, rate: 0/s, when: {host: old.test}}",
        "bots: {http: /api, rate: 0/s, when: {header: {User-Agent: '*bot*'}}}",
        "bob: {http: /api, rate: 0/s, when: {from: " + BOB + "}}",
        "beta: {http: /api, rate: 0/s, when: {header: {X-Beta: '*'}}}");
    String bot = line(ANN, 0).strip() + " \"-\" \"GPTBot/1\"\n";
    String hosted = "OLD.test:443 " + line(ANN, 0) + "new.test:443 " + line(ANN, 0);

    assertThat(replay(0, log(hosted + bot + line(BOB, 0))))
        .startsWith("3 of 4 requests")
        .contains("has no host for 2 requests", "beta, since the log has no header:x-beta");
    assertThat(replay(0, log(line(ANN, 0))))
        .contains("old, since this log has no host", "since this log has no header:user-agent");
  }

  @Test
  void onlyTheStatusesThatALimitCountsAreCharged() throws IOException {
    limits("login: {http: /api, rate: 2/h, algorithm: sliding-window, count: 401}");
    Path log = log(line(ANN, 0).repeat(9) + line(BOB, 0, "/api", 401).repeat(2) + line(BOB, 1));

    assertThat(json(log))
        .startsWith(totals(12, 1))
        .contains("\"topOffenders\":[" + offender(BOB, 1) + "]");
  }

  @Test
  void theLogsUserIsTheBasicUser() throws IOException {
    limits("login: {http: /api, rate: 2/h, key: basic-user, count: 401}");
    String wrong = line(ANN, 0, "/api", 401);
    String asAnn = wrong.replace(" - - ", " - ann ");

    assertThat(json(log(asAnn.repeat(3) + wrong.replace(" - - ", " - bob ").repeat(2))))
        .startsWith(totals(5, 1));
  }

  @Test
  void aRequestWithoutAnAnswerStaysCharged() throws IOException {
    limits("work: {http: /api, rate: 2/h, count: 2xx}");

    assertThat(json(log(line(BOB, 0, "/api", 499).repeat(5)))).startsWith(totals(5, 3));
  }

  @Test
  void itRanksOffendersAndFindsTheRatesThatSpareNearlyAll() throws IOException {
    StringBuilder lines = new StringBuilder(line(ANN, 0).repeat(20) + line(BOB, 0).repeat(50));
    for (int i = 0; i < 998; i++) {
      lines.append(line(address(i), 0).repeat(i < 8 ? 7 : i == 8 ? 4 : 1));
    }
    Path log = log(lines.toString());

    assertThat(json(log))
        .contains(
            "\"p99\":4,\"p999\":20",
            "\"topOffenders\":[" + offender(BOB, 48) + "," + offender(ANN, 18));
    limits("api: {http: /api, rate: 4/m, algorithm: sliding-window}");
    assertThat(json(log)).contains("\"clients\":1000,\"refusedClients\":10,");
  }

  @Test
  void textFromALogStaysTextInThePage() throws IOException {
    limits("api: {http: /api, rate: 1/h, key: principal}");
    Path page = directory.resolve("report.html");
    String cutInsideACharacter = "x" + "😀".repeat(100) + "\n";

    replay(
        0,
        log(
            line(ANN, 0).replace("- -", "- <script>").repeat(2)
                + "<img src=x>\n"
                + cutInsideACharacter),
        "--html",
        page);

    assertThat(Files.readString(page))
        .contains("<svg", "&lt;script&gt;")
        .doesNotContain("<script", "<img");
  }

  @Test
  void thePageNeverOverwritesALog() throws IOException {
    Path log = log(line(ANN, 0));

    assertThat(replay(1, "--html", log)).contains("would overwrite");
    assertThat(log).hasContent(line(ANN, 0));
  }

  @Test
  void millionsOfClientsFitASmallHeapAndTheOffenderIsStillFound() throws IOException {
    limits("api: {http: /api, rate: 2/h, algorithm: sliding-window}");
    String rest = line("", 0);

    String json = inSmallHeap(2_000_000, i -> (i % 1000 == 0 ? ANN : address(i)) + rest);

    assertThat(json)
        .startsWith(totals(2_000_000, 1998))
        .contains("\"clientsEstimated\":true", offender(ANN, 1998));
    Matcher clients = Pattern.compile("\"clients\":(\\d+)").matcher(json);
    assertThat(clients.find()).isTrue();
    assertThat(Long.parseLong(clients.group(1))).isBetween(1_900_000L, 2_100_000L);
  }

  @Test
  void longLinesFitASmallHeap() throws IOException {
    String line = line(ANN, 0, "/api?" + "x".repeat(8_000), 200);

    assertThat(inSmallHeap(10_000, i -> line)).startsWith(totals(10_000, 9_998));
  }

  private String inSmallHeap(int count, IntFunction<String> lines) throws IOException {
    Path log = directory.resolve("large.log");
    try (Writer out = Files.newBufferedWriter(log)) {
      for (int i = 0; i < count; i++) {
        out.write(lines.apply(i));
      }
    }
    try (Child jvm =
        Child.java(
            List.of("-Xmx64m", "-XX:+UseSerialGC"),
            Main.class,
            "replay",
            "--json",
            rules.toString(),
            log.toString())) {
      assertThat(jvm.exitCode()).as(jvm::err).isZero();
      return jvm.out();
    }
  }

  private String json(Object... arguments) {
    List<Object> words = new ArrayList<>(List.of(arguments));
    words.add("--json");
    return replay(0, words.toArray());
  }

  private String replay(int exitCode, Object... arguments) {
    List<String> words = new ArrayList<>(List.of("replay", rules.toString()));
    List.of(arguments).forEach(argument -> words.add(argument.toString()));
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    assertThat(Main.commandLine().setOut(out).setErr(out).execute(words.toArray(String[]::new)))
        .as(text::toString)
        .isEqualTo(exitCode);
    return text.toString();
  }

  private void limits(String... limits) throws IOException {
    rules =
        Files.writeString(
            directory.resolve("weir.yaml"), "limits:\n  " + String.join("\n  ", limits));
  }

  private Path log(String lines) throws IOException {
    return Files.writeString(directory.resolve("access.log"), lines);
  }

  private static String line(String client, int second) {
    return line(client, second, "/api", 200);
  }

  private static String line(String client, int second, String target, int status) {
    return String.format(
        Locale.ROOT,
        "%s - - [10/Sep/2025:12:%02d:%02d +0000] \"GET %s HTTP/1.1\" %d 5\n",
        client,
        second / 60,
        second % 60,
        target,
        status);
  }

  private static String address(int number) {
    return "10." + (number >> 16) + "." + (number >> 8 & 255) + "." + (number & 255);
  }

  private static String totals(int requests, int refused) {
    return "{\"requests\":" + requests + ",\"refused\":" + refused + ",";
  }

  private static String offender(String client, int refused) {
    return "{\"client\":\"" + client + "\",\"refused\":" + refused + "}";
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
