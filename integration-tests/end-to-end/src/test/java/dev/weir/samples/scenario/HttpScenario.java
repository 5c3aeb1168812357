package dev.weir.samples.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Server;
import dev.weir.testkit.http.HttpContract;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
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
 * What the {@code http} rules do in every servlet container, behind every door: the contract of all
 * adapters, and what scenario.yaml adds for servlets. The tests share a server, and each spends a
 * budget of its own.
 */
abstract class HttpScenario
    implements HttpContract, BodyScenario, ConcurrencyScenario, OutcomeScenario {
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

  @Override
  public String baseUrl() {
    return "http://127.0.0.1:" + server.port() + "/shop";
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
  @ValueSource(
      strings = {
        "//by-header",
        "/./by-header",
        "/free/..;/by-header",
        "/%2fby-header",
        "/BY-HEADER"
      })
  void anotherSpellingIsLimitedOrReachesNoServletWithAnExactMapping(String path) {
    assertThat(get("/by-header").apiKey(path).statuses(2)).containsOnly(200);
    assertThat(get(path).apiKey(path).send().status()).isIn(429, 400, 404);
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
