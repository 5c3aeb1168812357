package dev.weir.internal.enforce;

import static dev.weir.internal.enforce.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.rules.request.PlainRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResponsesTest {
  private static final String LIMIT =
      "\nlimits: {'a\"<': {http: /**, rate: 1/min, algorithm: fixed-window}}";
  private static final String ALLOW = "Access-Control-Allow-Origin";
  private static final String EXPOSE = "Access-Control-Expose-Headers";

  @Test
  void eachDialectTellsWhereTheClientStands() {
    assertThat(
            new Site("http: {headers: [X-RateLimit, ietf-draft-10]}" + LIMIT)
                .send(get("/"))
                .headers())
        .isEqualTo(
            Map.of(
                "X-RateLimit-Limit",
                "1",
                "X-RateLimit-Remaining",
                "0",
                "X-RateLimit-Reset",
                "" + (Site.NOW.getEpochSecond() + 60),
                "RateLimit-Policy",
                "\"a%22%3C\";q=1;w=60",
                "RateLimit",
                "\"a%22%3C\";r=0;t=60"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rate: 10/s, algorithm: sliding-window           | "a";q=10;w=1
          rate: 10/500ms                                  | "a";q=10
          rate: 10/month                                  | "a";q=10
          rate: 10/s, algorithm: token-bucket, burst: 50  | "a";q=50
          max: 3, algorithm: concurrency                  | "a";q=3;qu="concurrent-requests"
          """)
  void aPolicyNamesAWindowOnlyIfItsPermitsBelongToOne(String limit, String policy) {
    Site site = new Site("http: {headers: ietf-draft-10}\nlimits: {a: {http: /**, " + limit + "}}");

    assertThat(site.send(get("/")).header("RateLimit-Policy")).isEqualTo(policy);
  }

  @ParameterizedTest
  @CsvSource({
    "token-bucket, 6, 60",
    "weighted-window, 66, 120",
    "sliding-window, 60, 60",
    "fixed-window, 60, 60"
  })
  void anAllowedResponseSaysWhenMoreIsAvailableAndWhenAllIs(String algorithm, int more, int all) {
    Site site =
        new Site(
            """
            http: {headers: [X-RateLimit, ietf-draft-10]}
            limits: {a: {http: /**, rate: 10/min, cost: 10, algorithm: %s}}
            """
                .formatted(algorithm));

    assertThat(site.send(get("/")).headers())
        .containsEntry("RateLimit", "\"a\";r=0;t=" + more)
        .containsEntry("X-RateLimit-Reset", "" + (Site.NOW.getEpochSecond() + all));
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "[None]", "[]"})
  void withoutADialectARefusalStillSaysWhenToRetry(String none) {
    assertThat(refusal("headers: " + none, get("/")).headers())
        .isEqualTo(Map.of("Retry-After", "60", "Cache-Control", "no-store"));
  }

  @Test
  void aProgramGetsJsonAndABrowserAPage() {
    Site.Reply json = refusal("", get("/").header("Accept", "*/*"));
    Site.Reply page = refusal("", get("/").header("Accept", "text/html,*/*;q=0.8"));

    assertThat(json.contentType()).isEqualTo("application/problem+json");
    assertThat(Site.text(json)).contains("\"status\":429", "\"violated-policies\":[\"a\\\"<\"]");
    assertThat(page.contentType()).isEqualTo("text/html;charset=utf-8");
    assertThat(Site.text(page)).contains("<h1>Too Many Requests</h1>", "a&quot;&lt;", "after 60 s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      body: '{"{limit}": {retry-after}}'     | application/json         | {"a\\"<": 60}
      body: '<p>{limit}'                     | text/html;charset=utf-8  | <p>a&quot;&lt;
      body: später                           | text/plain;charset=utf-8 | später
      body: später, content-type: Text/Plain | text/plain;charset=utf-8 | später
      """)
  void statusAndBodyCanBeReplaced(String settings, String type, String body) {
    Site.Reply reply = refusal("refusal: {status: 503, " + settings + "}", get("/"));

    assertThat(List.of(reply.status(), reply.contentType(), Site.text(reply)))
        .containsExactly(503, type, body);
  }

  @Test
  void aRefusalKeepsEarlierHeadersAndExposesItsOwnOnce() {
    Site site = new Site("http: {allow-origins: '*'}" + LIMIT);
    PlainRequest request = get("/").header("Origin", "https://app.test");
    request.response.put(ALLOW, "https://app.test");
    request.response.put(EXPOSE, "ETag");
    site.send(get("/"));

    assertThat(site.send(request).headers())
        .containsEntry(ALLOW, "https://app.test")
        .containsEntry(
            EXPOSE,
            "ETag, Retry-After, X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset");
  }

  @ParameterizedTest
  @CsvSource({"https://App.test/, https://app.test, true", "https://other.test, ,", "*, *,"})
  void onlyAnAllowedOriginMayReadARefusal(String allowed, String origin, String credentials) {
    Site.Reply reply =
        refusal("allow-origins: '" + allowed + "'", get("/").header("Origin", "https://app.test"));

    assertThat(reply.header(ALLOW)).isEqualTo(origin);
    assertThat(reply.header("Access-Control-Allow-Credentials")).isEqualTo(credentials);
  }

  private static Site.Reply refusal(String settings, PlainRequest request) {
    Site site = new Site("http: {" + settings + "}" + LIMIT);
    site.send(get("/"));
    return site.send(request);
  }
}
