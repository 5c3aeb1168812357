package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.Tomcat;
import dev.weir.samples.harness.WebApp;
import dev.weir.testkit.Await;
import dev.weir.testkit.Manual;
import dev.weir.testkit.Manual.Example;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every way to give the filter its limits, each in an application of its own in one Tomcat. */
class FilterConfigurationIT {
  private static final String WEB_INF = "WEB-INF/weir.yaml";
  private static final String CLASS_PATH = "WEB-INF/classes/weir.yaml";

  @TempDir static Path base;
  @AutoClose static RedisServer redis;
  @AutoClose static Server server;
  static Tomcat tomcat;

  @BeforeAll
  static void start() throws IOException {
    redis = RedisServer.start();
    tomcat = new Tomcat(base);
    deployRulesFiles();
    deployInitParams();
    deployMistakes();
    deployManual();
    server =
        tomcat.start(new Jvm().variable("PAGE_RATE", "2/h").variable("REDIS_URL", redis.url()));
  }

  private static void deployRulesFiles() throws IOException {
    Path outside = Files.writeString(base.resolve("limits.yaml"), rules("outside", "1/h"));
    tomcat
        .webApp("usual-file")
        .filter()
        .file(WEB_INF, rules("usual-file", "1/h"))
        .file(CLASS_PATH, rules("passed-over", "1/h"));
    tomcat.webApp("class-path").filter().file(CLASS_PATH, rules("class-path", "1/h"));
    tomcat
        .webApp("config-inside")
        .filter(Map.of("config", "/WEB-INF/limits.yaml"))
        .file("WEB-INF/limits.yaml", rules("inside", "1/h"))
        .file(WEB_INF, rules("passed-over", "1/h"));
    tomcat.webApp("config-outside").filter(Map.of("config", outside.toString()));
    tomcat.webApp("variable").filter().file(WEB_INF, rules("variable", "${PAGE_RATE}"));
  }

  private static void deployInitParams() throws IOException {
    tomcat
        .webApp("params")
        .filter(Map.of("rate", "2/h", "key", "header:X-Api-Key", "algorithm", "token-bucket"));
    tomcat.webApp("params-redis").filter(Map.of("rate", "1000000/d", "redis", "${REDIS_URL}"));
    tomcat
        .webApp("dispatches")
        .filter(Map.of("rate", "5/h", "algorithm", "fixed-window"))
        .file("forward.jsp", "<jsp:forward page='/page.txt'/>");
  }

  private static void deployMistakes() throws IOException {
    tomcat
        .webApp("bad-file")
        .filter()
        .file(WEB_INF, rules("typo", "1/h").replace("algorithm", "algoritm"));
    tomcat.webApp("bad-param").filter(Map.of("rate", "5/fortnight"));
    tomcat.webApp("missing-file").filter(Map.of("config", "/WEB-INF/absent.yaml"));
    tomcat.webApp("no-rules").filter();
  }

  private static void deployManual() throws IOException {
    for (Example fragment : webXmlFragments()) {
      WebApp application = tomcat.webApp(nameOf(fragment)).filterDeclaredAs(fragment.text());
      application.file("api/page.txt", "A page");
      if (!fragment.text().contains("<init-param>")) {
        application.file(WEB_INF, rules("from-file", "100/min"));
      }
    }
  }

  /** Maven's XML is the only other kind that the manual has a use for. */
  static List<Example> webXmlFragments() {
    return Manual.examples("xml").stream()
        .filter(example -> !example.text().contains("<artifactId>"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("webXmlFragments")
  void everyWebXmlFragmentOfTheManualLimitsRequestsAsItStands(Example fragment) {
    Response response = server.get("/" + nameOf(fragment) + "/api/page.txt").send();

    assertThat(response.body()).isEqualTo("A page");
    assertThat(response.allowance()).isEqualTo("99 of 100");
  }

  @Test
  void theFileInWebInfComesBeforeTheClassPath() {
    assertOnePassesAndThenRefusedBy("usual-file", page("usual-file"));
  }

  @Test
  void theFileMayBeOnTheClassPath() {
    assertOnePassesAndThenRefusedBy("class-path", page("class-path"));
  }

  @Test
  void theConfigParamComesBeforeTheFileInWebInf() {
    assertOnePassesAndThenRefusedBy("inside", page("config-inside"));
  }

  @Test
  void theConfigParamMayNameAFileOutsideTheApplication() {
    assertOnePassesAndThenRefusedBy("outside", page("config-outside"));
  }

  @Test
  void environmentVariablesExpandInTheFile() {
    assertThat(page("variable").statuses(3)).containsExactly(200, 200, 429);
  }

  @Test
  void initParamsAloneMakeALimitNamedAfterTheFilter() {
    Request alice = page("params").apiKey("alice");

    assertThat(alice.statuses(2)).containsExactly(200, 200);
    assertThat(alice.send().refusedBy()).isEqualTo("weir");
    assertThat(page("params").apiKey("bob").send().allowance()).isEqualTo("1 of 2");
  }

  @Test
  void theAlgorithmParamIsObeyed() {
    Request carol = page("params").apiKey("carol");
    carol.statuses(2);

    // The default algorithm would ask for the whole hour.
    assertThat(carol.send().number("Retry-After")).isBetween(1740L, 1800L);
  }

  @Test
  void theRedisParamMovesTheCountsToRedis() {
    // On a busy machine the first decisions may miss their deadline and be taken locally.
    Await.until(
        "a request is counted in Redis",
        () ->
            page("params-redis").send().status() == 200
                && !redis.call("KEYS", "weir:*:weir@%2Fparams-redis:*").items().isEmpty());
    assertThat(startUpLog()).contains("counting in Redis");
  }

  @Test
  void aRequestIsChargedOnceHoweverOftenItIsDispatched() {
    Response forwarded = server.get("/dispatches/forward.jsp").send();
    Response errorPage = server.get("/dispatches/absent").send();

    assertThat(forwarded.body()).isEqualTo("A page");
    assertThat(forwarded.allowance()).isEqualTo("4 of 5");
    assertThat(errorPage.body()).isEqualTo("A page");
    assertThat(page("dispatches").send().allowance()).isEqualTo("2 of 5");
  }

  @Test
  void aMistakeInTheFileStopsTheDeploymentWithFileLineAndFix() {
    assertNotDeployed("bad-file");
    assertThat(startUpLog()).containsPattern("weir.yaml:5: .*\"algoritm\".*\"algorithm\"");
  }

  @Test
  void aMistakeInAnInitParamStopsTheDeploymentAndIsQuoted() {
    assertNotDeployed("bad-param");
    assertThat(startUpLog()).contains("fortnight");
  }

  @Test
  void aMissingConfigFileStopsTheDeploymentAndIsNamed() {
    assertNotDeployed("missing-file");
    assertThat(startUpLog()).contains("/WEB-INF/absent.yaml");
  }

  @Test
  void aFilterWithNoLimitsAtAllStopsTheDeployment() {
    assertNotDeployed("no-rules");
  }

  private static String rules(String name, String rate) {
    return """
        limits:
          %s:
            http: /**
            rate: %s
            algorithm: fixed-window
        """
        .formatted(name, rate);
  }

  private static String nameOf(Example fragment) {
    return fragment.toString().replaceAll("\\W", "-");
  }

  private static Request page(String application) {
    return server.get("/" + application + "/page.txt");
  }

  private static String startUpLog() {
    Await.until("the log is written", () -> tomcat.log().contains("Server startup in"));
    return tomcat.log();
  }

  private static void assertOnePassesAndThenRefusedBy(String limit, Request request) {
    assertThat(request.send().body()).isEqualTo("A page");
    assertThat(request.send().refusedBy()).isEqualTo(limit);
  }

  private static void assertNotDeployed(String application) {
    assertThat(page(application).send().status()).isEqualTo(404);
    assertThat(startUpLog()).contains("Context [/" + application + "] startup failed");
  }
}
