package dev.weir.internal.enforce;

import static dev.weir.internal.enforce.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.rules.request.PlainRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhichRequestsCountTest {
  @ParameterizedTest
  @CsvSource({
    "GET /shop/a/b/, /a/b/", "HEAD /shop/a/b, /a/b", "GET /shop//a//b, //a//b",
        "GET /shop/a;x=1/%62, /a/b",
    "GET /shop/x/../a/b, /a/b", "GET /shop/a/.., /", "GET /shop/a/%2e%2e;x, /",
        "GET /%73hop/a/b%2Fc, /a/b/c"
  })
  void everySpellingThatCanReachAHandlerMeetsItsRule(String sent, String resolved) {
    Site site = new Site("limits: {a: {http: 'GET /a/{id}', rate: 1/h}}");

    assertThat(
            site.statuses(
                get("/a/b"), new PlainRequest(sent).resolved("/shop", resolved), get("/a/b/c")))
        .containsExactly(200, 429, 200);
  }

  @Test
  void dotsCannotSwapAPathsKey() {
    Site site = new Site("limits: {a: {http: '/u/{id}/**', rate: 1/h, key: path:id}}");

    assertThat(
            site.statuses(
                get("/u/ann"),
                get("/u/ann/../x").resolved("", "/u/x"),
                get("/u/ann/./x").resolved("", "/u/ann/x"),
                get("/u/a%2Fb").resolved("", "/u/a/b")))
        .containsExactly(200, 400, 429, 200);
  }

  @Test
  void anExemptPathMustBeExemptHoweverItIsRead() {
    Site site = new Site("http: {exempt: GET /health}\nlimits: {a: {http: /**, rate: 1/h}}");

    assertThat(
            site.statuses(
                get("/health"),
                get("/a"),
                get("/health/"),
                new PlainRequest("POST /health"),
                get("/a/../health").resolved("", "/health")))
        .containsExactly(200, 200, 200, 429, 429);
  }

  @Test
  void anExemptRangeHoldsTheClientAndNotItsProxyOrItsClaims() {
    Site site =
        new Site(
            "http: {trusted-proxies: 10.0.0.1, exempt: [10.0.0.0/8, 2001:db8::/32]}\nlimits: {a: {http: /**, rate: 1/h, key: global}}");

    assertThat(
            site.statuses(
                get("/"),
                get("/").from("10.2.3.4"),
                get("/").from("2001:DB8::7"),
                get("/").from("10.0.0.1").header("X-Forwarded-For", "10.2.3.4, 192.0.2.5"),
                get("/").header("X-Forwarded-For", "10.2.3.4")))
        .containsExactly(200, 200, 200, 429, 429);
  }

  @Test
  void anExemptKeyIsNormalisedAndPassesOnlyItsOwnLimit() {
    Site site =
        new Site(
            """
        limits:
          a: {http: /**, rate: 1/h, key: principal, normalize: lowercase, exempt: key:Bot}
          b: {http: /**, rate: 2/h}
        """);

    assertThat(site.statuses(get("/").as("BOT"), get("/").as("bot"), get("/").as("bot")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void aLimitWithAContextPassesOtherApplicationsBy() {
    Site site = new Site("limits: {a: {http: /**, rate: 1/h, context: /shop/}}");

    assertThat(
            site.statuses(
                get("/shop").resolved("/shop", ""), get("/"), get("/shop").resolved("/shop", "")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void preflightsSpendABudgetOfTheirOwn() {
    Site site = new Site("http: {preflight-rate: 2/h}\nlimits: {a: {http: POST /a, rate: 1/h}}");

    assertThat(
            site.statuses(
                preflight("/a"),
                preflight("/a"),
                preflight("/a"),
                preflight("/b"),
                new PlainRequest("POST /a")))
        .containsExactly(200, 200, 429, 200, 200);
  }

  @Test
  void whatOnlyResemblesAPreflightIsCounted() {
    Site site = new Site("limits: {a: {http: /a, rate: 1/h}}");

    assertThat(
            site.statuses(
                get("/a"),
                preflight("/a"),
                preflight("/a").header("Content-Length", "5"),
                preflight("/a").header("Transfer-Encoding", "chunked"),
                new PlainRequest("OPTIONS /a").header("Origin", "https://app.test")))
        .containsExactly(200, 200, 429, 429, 429);
  }

  private static PlainRequest preflight(String path) {
    return new PlainRequest("OPTIONS " + path)
        .header("Origin", "https://app.test")
        .header("Access-Control-Request-Method", "POST");
  }
}
