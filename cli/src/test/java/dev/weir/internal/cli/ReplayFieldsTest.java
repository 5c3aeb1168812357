package dev.weir.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.support.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which field a replay takes for what, and what it does when it cannot tell. */
class ReplayFieldsTest {
  private static final String BY_ADDRESS = "limits: {api: {http: /api, rate: 1/min}}";
  private static final String BEHIND_PROXY =
      "http: {trusted-proxies: 203.0.113.0/24}\n" + BY_ADDRESS;
  private static final String REQUEST =
      " [03/Feb/2026:10:00:01 +0000] \"GET /api HTTP/1.1\" 200 5 \"-\" \"a\"";
  private static final String JSON_START =
      "{\"ts\":1770112801,\"ip\":\"192.0.2.9\",\"request\":\"GET /api\",";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@ - -#",
        "@, 203.0.113.2 - -#",
        "@ 203.0.113.1 - -#",
        "203.0.113.1 - -# \"@\"",
        "203.0.113.1 - -# \"@:50123\"",
        "203.0.113.1 - -# \"@\" \"198.51.100.5:8080\"",
        "@ - -# \"198.51.100.5:8080\"",
        "@ - - -#",
        "@ - Ann - Sales#",
        "@ - [@] - -#",
        "203.0.113.1 - [@, 203.0.113.1] - ann#"
      })
  void theClientIsFoundWhereverItUsuallyStands(String line) throws IOException {
    assertOneRefusalOf("192.0.2.10", replay(0, BEHIND_PROXY, threeOf(line)));
  }

  @Test
  void theFormatAndTheClientsFieldAreNamed() throws IOException {
    assertThat(replay(0, BEHIND_PROXY, threeOf("[pod/a/b] web-1 | 203.0.113.1 - -# \"@\"")))
        .contains(
            "access.log: read as common or combined inside Compose's prefix inside kubectl's prefix,"
                + " with the client in remote_addr, or in quoted3 if that is a trusted proxy.");
  }

  @Test
  void anAmbiguousClientIsRefusedUntilTheAdvisedFlagIsGiven() throws IOException {
    String log = threeOf("203.0.113.1 - -# \"198.51.100.5:8080\" \"@\"");
    String pattern =
        "$remote_addr - $remote_user [$time_local] \"$request\" $status $bytes \"$a\" \"$b\" \"$upstream_addr\" \"$http_x_forwarded_for\"";

    assertThat(replay(1, BEHIND_PROXY, log))
        .contains("--field ip=quoted4")
        .doesNotContain("spare", "refuses");
    assertOneRefusalOf("192.0.2.10", replay(0, BEHIND_PROXY, log, "--field", "ip=quoted4"));
    assertOneRefusalOf(
        "192.0.2.10", replay(0, BEHIND_PROXY, log, "--field", "header:X-Forwarded-For=quoted4"));
    assertOneRefusalOf("192.0.2.10", replay(0, BEHIND_PROXY, log, "--log-format", pattern));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      a.log:@ - -#              ; Most clients are no addresses or hosts
      app.example INFO @ - -#   ; 60 of 60 lines are not requests
      198.51.100.1 - @ - -#     ; 60 of 60 lines are not requests
      203.0.113.1 - -# "@:30080" ; from a trusted proxy
      203.0.113.1 - -#          ; from a trusted proxy
      198.51.100.1 - -# "@"     ; List it under http.trusted-proxies
      @ 198.51.100.1 - -#       ; List it under http.trusted-proxies
      10.0.0.1 - -#             ; All requests come from 10.0.0.1
      {"when":1770112801,"ip":"@","request":"GET /api"} ; --field time=FIELD. There are: when, ip, request.
      """)
  void aLogThatWouldBeMisreadGivesItsCauseAndNoAdvice(String line, String cause)
      throws IOException {
    Path page = directory.resolve("report.html");

    assertThat(replay(1, BEHIND_PROXY, threeOf(line).repeat(20), "--html", page.toString()))
        .contains(cause, "--")
        .doesNotContain("spare", "would have been refused");
    assertThat(page).doesNotExist();
  }

  @Test
  void caddysRemarksOnARequestAreNoFurtherRequests() throws IOException {
    String line =
        "{\"level\":\"error\",\"ts\":1770112801.5,\"logger\":\"http.%s\",\"status\":502,"
            + "\"request\":{\"remote_ip\":\"@\",\"method\":\"GET\",\"uri\":\"/api\"}}";
    String log =
        Stream.of("handlers.reverse_proxy", "log.error.log0", "log.access.log0")
            .map(logger -> threeOf(line.replace("%s", logger)))
            .collect(joining());

    assertOneRefusalOf("192.0.2.10", replay(0, BY_ADDRESS, log));
  }

  @ParameterizedTest
  @ValueSource(strings = {"20260203100001", "20260203100001000", "20260203T110001+0100"})
  void aDateWithoutSeparatorsIsNoNumberSince1970(String time) throws IOException {
    String log = threeOf("@ " + time + " GET /api");

    assertThat(replay(0, BY_ADDRESS, log, "--log-format", "%h %{%Y%m%d%H%M%S}t %m %U"))
        .contains("from 2026-02-03T10:00:01Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      header:Authorization | $http_authorization | Bearer k@ | Bearer k192.0.2.10
      header:Authorization | $http_authorization | k@ | k192.0.2.10
      cookie:sid | $http_cookie | a=1; sid=k@ | k192.0.2.10
      header:K | $upstream_status $http_k | 502, 404 : 200 k@ | k192.0.2.10
      """)
  void aValueWithoutQuotesKeepsItsOwnSpaces(
      String source, String variables, String values, String key) throws IOException {
    String log = threeOf("192.0.2.9 1770112801 GET /api " + values + " 0.004");
    String pattern = "$remote_addr $msec $request_method $uri " + variables + " $request_time";

    assertOneRefusalOf(key, replay(0, keyedBy(source), log, "--log-format", pattern));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LogFormat \"%h %l %u %t \\\"%r\\\" %>s %b\" short",
        "pattern=\"%h %l %u %t &quot;%r&quot; %s %b\"",
        "pattern=\"combined\""
      })
  void aPatternMayComeWithItsSetting(String pattern) throws IOException {
    assertOneRefusalOf(
        "192.0.2.10", replay(0, BY_ADDRESS, threeOf("@ - -#"), "--log-format", pattern));
  }

  @Test
  void manyFilesGiveEachLineOnce() throws IOException {
    int[] repeats = {0, 1, 2, 200};
    String[] files = new String[40];
    for (int i = 0; i < files.length; i++) {
      String log = threeOf("@ - -#").replace("10:00:", "10:" + (50 - i) + ":");
      String text = log.repeat(repeats[i % 4]) + (i == 39 ? "prose\n" : "");
      files[i] = Files.writeString(directory.resolve(i + ".log"), text).toString();
    }

    assertThat(replay(0, "limits: {api: {http: /api, rate: 1/s}}", "", files))
        .startsWith("6,030 of 6,090 requests")
        .contains("39.log:601: prose");
  }

  @Test
  void aFewReadableLinesAreNotEnough() throws IOException {
    JsonValue report =
        JsonValue.parse(replay(1, BY_ADDRESS, "prose\n".repeat(254) + threeOf("@ - -#"), "--json"));

    assertThat(report.get("errors").texts().get(0)).startsWith("254 of 257 lines");
    assertThat(report.get("limits").items()).isEmpty();
  }

  @Test
  void aLogMayBeginWithOtherOutput() throws IOException {
    assertThat(replay(0, BY_ADDRESS, "starting\n".repeat(600) + threeOf("@ - -#").repeat(300)))
        .startsWith("898 of 900 requests");
  }

  @Test
  void aUserWhoNamesTheClientIsBelieved() throws IOException {
    assertOneRefusalOf(
        "id-192.0.2.10", replay(0, BY_ADDRESS, threeOf("id-@ - -#"), "--field", "ip=remote_addr"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "header:X-Api-Key",
        "cookie:sid",
        "query:k",
        "claim:org",
        "json:user.id",
        "form:user",
        "attribute:tenant",
        "resolver:team",
        "principal"
      })
  void aFieldCanStandForAnyKeySource(String source) throws IOException {
    String log = threeOf(JSON_START + "\"app\":{\"who\":\"é@\"}}");

    String key = source.startsWith("cookie:") ? "%C3%A9192.0.2.10" : "é192.0.2.10";

    assertOneRefusalOf(key, replay(0, keyedBy(source), log, "--field", source + "=app.who"));
  }

  @Test
  void aHeaderUnderItsUsualNameNeedsNoFlagAndNoAddress() throws IOException {
    String log = threeOf(JSON_START.replace("192.0.2.9", "unix:") + "\"http_x_api_key\":\"k@\"}");

    assertOneRefusalOf("k192.0.2.10", replay(0, keyedBy("header:X-Api-Key"), log));
  }

  @Test
  void aRedactedHeaderIsNoKey() throws IOException {
    String log = threeOf(JSON_START + "\"request_Authorization\":\"REDACTED\"}");

    assertThat(replay(0, keyedBy("header:Authorization"), log))
        .contains("has no header:Authorization for 3 requests");
  }

  @Test
  void aMistakenFlagIsNamed() throws IOException {
    String log = threeOf("@ - -#");

    assertThat(replay(1, keyedBy("header:K"), log, "--field", "header:K=key"))
        .contains("No line has the field \"key\"", "quoted2");
    assertThat(replay(1, BY_ADDRESS, log, "--field", "client=a"))
        .contains("cannot fill \"client\"");
    assertThat(replay(1, BY_ADDRESS, log, "--log-format", " -  []")).contains("single quotes");
  }

  @Test
  void anEscapedUserMeetsItsExemption() throws IOException {
    String rules = "limits: {api: {http: /api, rate: 1/min, key: principal, exempt: ['key:café']}}";

    assertThat(replay(0, rules, threeOf("@ - caf\\xC3\\xA9#"))).startsWith("0 of 3 requests");
  }

  @Test
  void thePageNamesItsInputsMarksTheTimeAndHidesSecrets() throws IOException {
    Path page = directory.resolve("report.html");
    String log = threeOf("@ - -#").replace("/api", "/api?key=very-secret-1234");

    replay(
        0,
        keyedBy("query:key"),
        log + log.replace("10:00:", "10:59:") + "cut ?key=very-secret\n",
        "--html",
        page.toString());

    assertThat(Files.readString(page))
        .contains(
            "weir.yaml",
            "access.log: read as",
            ">10:15</time>",
            ">10:45</time>",
            "…1234",
            "access.log:7")
        .doesNotContain("very-secret");
  }

  private static void assertOneRefusalOf(String client, String report) {
    assertThat(report)
        .startsWith("1 of 3 requests")
        .contains(" 1  " + client + System.lineSeparator());
  }

  private static String keyedBy(String source) {
    return "limits: {api: {http: /api, rate: 1/min, key: '" + source + "'}}";
  }

  /**
   * Two requests of one client and one of another. An at sign is the client, and a hash the
   * request.
   */
  private static String threeOf(String line) {
    return Stream.of("192.0.2.10", "192.0.2.10", "192.0.2.20")
        .map(client -> line.replace("@", client).replace("#", REQUEST) + "\n")
        .collect(joining());
  }

  private String replay(int exitCode, String rules, String log, String... flags)
      throws IOException {
    String file = Files.writeString(directory.resolve("access.log"), log).toString();
    return new Shell(Files.writeString(directory.resolve("weir.yaml"), rules))
        .exits(
            exitCode,
            "replay",
            Stream.concat(Stream.of(file), Stream.of(flags)).toArray(String[]::new));
  }
}
