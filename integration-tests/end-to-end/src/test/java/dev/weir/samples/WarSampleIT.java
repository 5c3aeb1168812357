package dev.weir.samples;

import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.Tomcat;
import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sample WAR in Tomcat. Each test spends the budget of an API key of its own. */
class WarSampleIT {
  @TempDir static Path base;
  @AutoClose static Server server;
  static WireMockServer gateway;
  static Tomcat tomcat;

  @BeforeAll
  static void start() throws IOException {
    gateway = new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());
    gateway.start();
    gateway.stubFor(post("/texts").willReturn(ok()));
    tomcat = new Tomcat(base);
    tomcat.deploy("shop", Project.WAR.path());
    String url = "http://127.0.0.1:" + gateway.port() + "/texts";
    server = tomcat.start(new Jvm().variable("SMS_GATEWAY_URL", url));
  }

  @AfterAll
  static void stop() {
    gateway.stop();
  }

  @Test
  void oneJarIsTheWholeInstallation() throws IOException {
    try (ZipFile war = new ZipFile(Project.WAR.path().toFile())) {
      assertThat(war.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".jar")))
          .singleElement()
          .asString()
          .matches("WEB-INF/lib/weir-servlet-filter-.*all.jar");
    }
  }

  @Test
  void theContainersLogNamesTheStoreAndHasNoComplaint() {
    Await.until("the log names the store", () -> tomcat.log().contains("counting in memory"));
    assertThat(server.console()).doesNotContain("SEVERE", "SLF4J", "null.null");
  }

  @Test
  void requestsPassUntilTheLimitIsSpentAndThenGetA429ThatNamesIt() {
    Request greeting = greeting("spender");
    List<Response> admitted = Stream.generate(greeting::send).limit(5).toList();
    Response refused = greeting.send();

    assertThat(admitted).extracting(Response::body).containsOnly("Hello\n");
    assertThat(admitted)
        .extracting(Response::allowance)
        .containsExactly("4 of 5", "3 of 5", "2 of 5", "1 of 5", "0 of 5");
    assertThat(refused.refusedBy()).isEqualTo("api");
    assertThat(refused.allowance()).isEqualTo("0 of 5");
  }

  @Test
  void retryAfterIsRoundedUpToWholeSeconds() {
    Request greeting = greeting("waiter");
    long start = System.nanoTime();
    greeting.statuses(5);
    long retryAfter = greeting.send().number("Retry-After");
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);

    // The true wait is a little under 60 s. Rounded down it would be 59.
    assertThat(retryAfter).isBetween(60 - elapsed.plusMillis(1).toSeconds(), 60L);
  }

  @Test
  void theResetHeaderIsInEpochSeconds() {
    long before = Instant.now().getEpochSecond();
    long reset = greeting("clock-watcher").send().number("X-RateLimit-Reset");

    assertThat(reset).isBetween(before + 60, Instant.now().getEpochSecond() + 61);
  }

  @Test
  void eachApiKeyHasItsOwnBudget() {
    assertThat(greeting("alice").statuses(6)).endsWith(200, 429);
    assertThat(greeting("bob").send().allowance()).isEqualTo("4 of 5");
  }

  @Test
  void aRequestWithoutAnApiKeyIsCountedUnderItsAddress() {
    assertThat(server.get("/shop/api/greeting").statuses(6)).endsWith(200, 429);
    assertThat(greeting("127.0.0.1").send().allowance()).isEqualTo("4 of 5");
  }

  @Test
  void aPathThatNoRuleMatchesIsLeftAlone() {
    Request home = server.get("/shop/").apiKey("visitor");

    assertThat(home.statuses(6)).containsOnly(200);
    assertThat(home.send().hasRateLimitHeaders()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/%61pi/greeting", "/api;v=1/greeting", "//api/greeting"})
  void anotherSpellingOfAPathMeetsTheSameLimit(String path) {
    assertThat(greeting(path).statuses(5)).containsOnly(200);
    assertThat(server.get("/shop" + path).apiKey(path).send().refusedBy()).isEqualTo("api");
  }

  @Test
  void theHeadersDescribeTheTightestLimit() {
    assertThat(sms("texter").send().allowance()).isEqualTo("1 of 2");

    greeting("talker").statuses(4);
    assertThat(sms("talker").send().allowance()).isEqualTo("0 of 5");
  }

  @Test
  void aRefusalByOneLimitCostsNothingOfAnother() {
    assertThat(sms("insistent").statuses(4)).containsExactly(202, 202, 429, 429);
    assertThat(greeting("insistent").send().allowance()).isEqualTo("2 of 5");
  }

  @Test
  void refusedCallsNeverReachTheDownstreamService() {
    gateway.resetRequests();

    assertThat(sms("sender").body("first").send().status()).isEqualTo(202);
    assertThat(sms("sender").body("second").send().status()).isEqualTo(202);
    assertThat(sms("sender").body("third").send().refusedBy()).isEqualTo("sms");
    assertThat(sms("sender").body("fourth").send().refusedBy()).isEqualTo("sms");

    assertThat(gateway.getAllServeEvents())
        .extracting(event -> event.getRequest().getBodyAsString())
        .containsExactlyInAnyOrder("first", "second");
  }

  private static Request greeting(String apiKey) {
    return server.get("/shop/api/greeting").apiKey(apiKey);
  }

  private static Request sms(String apiKey) {
    return server.post("/shop/api/sms").apiKey(apiKey);
  }
}
