package dev.weir.samples.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Request;
import dev.weir.samples.harness.Response;
import dev.weir.samples.harness.Server;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the {@code http} rules of scenario.yaml do in every server, behind every door. The tests
 * share a server, and each spends a budget of its own.
 */
abstract class HttpScenario implements BodyScenario, ConcurrencyScenario, OutcomeScenario {
  private static final String ORIGIN = "https://app.example.com";

  static Server server;

  @Parameter Installation installation;

  @BeforeParameterizedClassInvocation
  static void start(Installation installation, @TempDir Path directory) throws IOException {
    server = installation.start(directory);
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void anAddressThatHasSpentItsLimitGetsA429() {
    Response first = get("/by-ip").send();
    assertThat(first.body()).isEqualTo("page");
    assertThat(first.allowance()).isEqualTo("1 of 2");
    assertThat(get("/by-ip").send().allowance()).isEqualTo("0 of 2");

    Response refused = get("/by-ip").header("X-Forwarded-For", "192.0.2.1").send();
    assertThat(refused.refusedBy()).isEqualTo("by-ip");
    assertThat(refused.allowance()).isEqualTo("0 of 2");
    assertThat(refused.number("Retry-After")).isBetween(3000L, 3600L);
  }

  @Test
  void eachValueOfAHeaderHasItsOwnBudget() {
    assertThat(get("/by-header").apiKey("a").statuses(3)).containsExactly(200, 200, 429);
    assertThat(get("/by-header").apiKey("b").send().allowance()).isEqualTo("1 of 2");
  }

  @Test
  void eachUserThatTheContainerAuthenticatedHasTheirOwnBudget() {
    assertThat(get("/account").send().status()).isEqualTo(401);
    assertThat(get("/account").user("alice").statuses(2)).containsOnly(200);
    assertThat(get("/account").user("alice").send().refusedBy()).isEqualTo("by-user");

    Response bobs = get("/account").user("bob").send();
    assertThat(bobs.body()).isEqualTo("bob");
    assertThat(bobs.allowance()).isEqualTo("1 of 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/%62y-header", "/by-header;v=1", "/by-header/"})
  void anotherSpellingOfAPathMeetsTheSameLimit(String path) {
    assertThat(get("/by-header").apiKey(path).statuses(2)).containsOnly(200);
    assertThat(get(path).apiKey(path).send().refusedBy()).isEqualTo("by-header");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "//by-header",
        "/./by-header",
        "/free/../by-header",
        "/free/%2e%2e/by-header",
        "/free/..;/by-header",
        "/;v=1/by-header",
        "/%2fby-header",
        "/BY-HEADER"
      })
  void aSpellingThatContainersDisagreeOnIsLimitedOrReachesNoPage(String path) {
    assertThat(get("/by-header").apiKey(path).statuses(2)).containsOnly(200);
    assertThat(get(path).apiKey(path).send().status()).isIn(429, 400, 404);
  }

  @Test
  void aRuleForGetCoversHead() {
    assertThat(server.request("HEAD", "/shop/echo/read").statuses(2)).containsExactly(200, 429);
  }

  @Test
  void aPreflightSpendsNothingButAnyOtherOptionsRequestDoes() {
    Request options =
        server.request("OPTIONS", "/shop/by-header").apiKey("options").header("Origin", ORIGIN);
    assertThat(options.send().allowance()).isEqualTo("1 of 2");

    assertThat(options.header("Access-Control-Request-Method", "GET").statuses(3))
        .containsOnly(200);
    assertThat(get("/by-header").apiKey("options").statuses(2)).containsExactly(200, 429);
  }

  @Test
  void aScriptOfAnAllowedOriginCanReadARefusal() {
    Request request = get("/by-header").apiKey("script").header("Origin", ORIGIN);
    assertThat(request.statuses(2)).containsOnly(200);

    Response refused = request.send();
    assertThat(refused.header("Access-Control-Allow-Origin")).isEqualTo(ORIGIN);
    assertThat(refused.header("Access-Control-Expose-Headers"))
        .contains("Retry-After", "X-RateLimit-Remaining");
  }

  @Test
  void aResolverInTheServletContextSuppliesTheKey() {
    assertThat(get("/by-tenant").apiKey("acme/alice").send().status()).isEqualTo(200);
    assertThat(get("/by-tenant").apiKey("acme/bob").send().refusedBy()).isEqualTo("by-tenant");
    assertThat(get("/by-tenant").apiKey("other/bob").send().status()).isEqualTo(200);
  }

  @Test
  void theHeadersOfEarlierFiltersSurviveARefusal() {
    Request request = get("/by-tenant").apiKey("earlier").header("Origin", ORIGIN);
    assertThat(request.send().status()).isEqualTo(200);

    Response refused = request.send();
    assertThat(refused.refusedBy()).isEqualTo("by-tenant");
    assertThat(refused.header("Access-Control-Allow-Origin")).isEqualTo("*");
    assertThat(refused.headers().allValues("Set-Cookie")).containsExactly("a=1", "b=2");
  }

  @Test
  void aPathThatNoRuleMatchesIsLeftAlone() {
    Response free = get("/free").send();

    assertThat(free.body()).isEqualTo("page");
    assertThat(free.hasRateLimitHeaders()).isFalse();
  }

  @Test
  void aLimitWithAContextAppliesToThatApplicationOnly() {
    assertThat(get("/here").statuses(2)).containsExactly(200, 429);
    assertThat(get("/there").statuses(2)).containsExactly(200, 200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"page", "forward", "include", "async", "error"})
  void aRequestIsChargedOnceHoweverItIsDispatched(String dispatch) {
    Request request = get("/once/" + dispatch).apiKey(dispatch);

    assertThat(request.send().body()).isEqualTo("page");
    assertThat(get("/once/page").apiKey(dispatch).send())
        .extracting(Response::status, Response::allowance)
        .containsExactly(200, "0 of 2");
    assertThat(request.send().refusedBy()).isEqualTo("once");
  }

  @ParameterizedTest
  @ValueSource(strings = {"forward", "async"})
  void aRequestThatIsHandedOnToALimitedPathMeetsItsLimit(String dispatch) {
    Request request = get("/to-page/" + dispatch).apiKey("to " + dispatch);

    assertThat(request.statuses(2)).containsOnly(200);
    assertThat(request.send().refusedBy()).isEqualTo("once");
  }

  @ParameterizedTest
  @ValueSource(strings = {"include", "error"})
  void anIncludedPageAndAnErrorPageAreNeverLimited(String dispatch) {
    assertThat(get("/to-page/" + dispatch).apiKey("to " + dispatch).send().body())
        .isEqualTo("page");
    assertThat(get("/once/page").apiKey("to " + dispatch).send().allowance()).isEqualTo("1 of 2");
  }

  @Test
  void weirSaysOnceForEachDoorWhereItCounts() {
    assertThat(server.console().lines().filter(line -> line.contains("counting in memory")))
        .hasSize(installation.door() == Installation.Door.BOTH ? 2 : 1);
  }

  @Test
  void theJvmDoesNotWarnAndStandardOutputStaysEmpty() {
    assertThat(get("/by-header").apiKey("quiet").statuses(3)).endsWith(429);

    assertThat(server.standardOutput()).isEmpty();
    assertThat(server.console().lines())
        .noneMatch(line -> line.contains("VM warning") || line.startsWith("SLF4J"))
        .filteredOn(line -> line.startsWith("WARNING: "))
        .allMatch(line -> line.startsWith("WARNING: Weir ") || isUndertowsOwn(line));
  }

  /** On JDK 25 the JVM warns of Undertow's use of Unsafe, with or without Weir. */
  private static boolean isUndertowsOwn(String warning) {
    return server.console().contains("has been called by org.jboss.threads")
        && warning.matches(".*(sun\\.misc\\.Unsafe|org\\.jboss\\.threads).*");
  }

  static Request get(String path) {
    return server.get("/shop" + path);
  }
}
