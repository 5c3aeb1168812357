package dev.weir.internal.enforce;

import static dev.weir.internal.enforce.Site.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.rules.request.PlainRequest;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WhoIsCallingTest {
  private static final String JSON = "application/json";
  private static final String FORM = "application/x-www-form-urlencoded";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "principal",
        "header:id",
        "query:id",
        "cookie:id",
        "path:id",
        "form:id",
        "json:user.id",
        "attribute:id",
        "resolver:built",
        "resolver:registered"
      })
  void eachSourceGivesEachValueItsOwnBudget(String source) {
    Site site =
        new Site(
            "limits: {a: {http: '/u/{id}', rate: 1/h, key: '" + source + "'}}",
            Map.of("built", request -> ((PlainRequest) request).principal()));

    assertThat(site.statuses(caller(source, "ann"), caller(source, "bob"), caller(source, "ann")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void thePartsOfACombinedKeyDoNotRunTogether() {
    assertThat(
            site("key: [query:a, query:b]")
                .statuses(
                    get("/?a=x&b=yz"),
                    get("/?a=xy&b=z"),
                    get("/?a=x:y&b=z"),
                    get("/?a=x&b=y:z"),
                    get("/?b=yz&a=x")))
        .containsExactly(200, 200, 200, 200, 429);
  }

  @ParameterizedTest
  @CsvSource({
    "lowercase, alice, ' ALICE '", "lowercase, alice, ａｌｉｃｅ", "lowercase, alice, ALİCE",
    "phone, +49301234, 0049 30/12-34", "phone, +49301234, +49 (0) 30 1234", "phone, +4930, +٤٩٣٠"
  })
  void normalisingMakesOneKeyOfEverySpelling(String how, String first, String second) {
    assertThat(
            site("key: principal, normalize: " + how)
                .statuses(get("/").as(first), get("/").as(second), get("/").as("7")))
        .containsExactly(200, 429, 200);
  }

  @ParameterizedTest
  @CsvSource({"ip, 200, 429, 200", "skip, 200, 200, 200", "reject, 400, 400, 400"})
  void aMissingOrEmptyKeyIsHandledAsTheLimitSays(String how, int absent, int empty, int other) {
    assertThat(
            site("key: query:k, on-missing-key: " + how)
                .statuses(get("/"), get("/?k=+"), get("/").from("192.0.2.9")))
        .containsExactly(absent, empty, other);
  }

  @Test
  void aResolverThatFailsOrIsAbsentLeavesTheCallerCountedByAddress() {
    String rules = "limits: {a: {http: /**, rate: 1/h, key: resolver:r}}";
    Site failing = new Site(rules, Map.of("r", request -> List.of().get(0)));

    assertThat(failing.statuses(get("/"), get("/"))).containsExactly(200, 429);
    assertThat(new Site(rules).statuses(get("/"), get("/"))).containsExactly(200, 429);
  }

  @Test
  void resolversSupplyPlanAndCost() {
    Site site =
        new Site(
            "limits: {a: {http: /**, rate: 1/h, plan: resolver:p, plans: {pro: 10/h}, cost: resolver:c}}",
            Map.of("p", request -> "PRO", "c", request -> 4));

    assertThat(site.send(get("/")).header("X-RateLimit-Remaining")).isEqualTo("6");
  }

  @Test
  void aPlanForAnAddressHoldsHoweverTheFileSpellsIt() {
    Site site = site("plans: {own: unlimited}, plan: {'2001:0DB8:0::1/64': own}");

    assertThat(
            site.statuses(
                get("/").from("2001:db8::2"), get("/").from("2001:db8::3"), get("/"), get("/")))
        .containsExactly(200, 200, 200, 429);
  }

  @Test
  void aKeyGivenTwiceMustAgreeWithItself() {
    assertThat(site("key: query:k").statuses(get("/?k=a&%6b=b"), get("/?k=a&k=%61"), get("/?k=a")))
        .containsExactly(400, 200, 429);
    assertThat(site("key: header:k").statuses(get("/").header("k", "a").header("K", "b")))
        .containsExactly(400);
    assertThat(site("key: cookie:k").statuses(get("/").header("Cookie", "k=a; k=b")))
        .containsExactly(400);
    assertThat(site("key: form:k").statuses(post("/?k=a", FORM, "k=b"), post("/", FORM, "k=&k=b")))
        .containsExactly(400, 400);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"k": 7.0}                | 429
      {"K": "\\u0037"}          | 429
      {"x": {"k": 1}, "k": 7}   | 429
      {"k": 8}                  | 200
      {"k": 1e999999999}        | 200
      {"k": 8, "K": 7}          | 400
      {"k": 8} {"k": 7}         | 400
      {"k": [7]}                | 400
      {"k": 7                   | 400
      {k: 7}                    | 400
      """)
  void noWayToWriteJsonEscapesTheCount(String body, int status) {
    assertThat(
            site("key: json:k, on-missing-key: skip")
                .statuses(
                    post("/", JSON, "{\"k\":7}"),
                    post("/", JSON, body),
                    post("/", "text/plain", body)))
        .containsExactly(200, status, status == 400 ? 400 : 429);
  }

  @Test
  void aBodyIsReadUpToTheStatedSizeAndDepthAndRefusedBeyond() {
    Site json = site("key: json:k, on-missing-key: skip");
    String full = "k=" + "a".repeat(65_534);

    assertThat(site("key: form:k").statuses(post("/", FORM, full), post("/", FORM, full + "a")))
        .containsExactly(200, 413);
    assertThat(json.statuses(nested(64), nested(65), post("/", JSON, " ".repeat(65_537))))
        .containsExactly(200, 400, 413);
  }

  @ParameterizedTest
  @CsvSource({
    "ISO-8859-1, application/json; charset=ISO-8859-1",
        "UTF-16, application/json;charset=\"utf-16\"",
    "UTF-8, application/json;charset=nonsense", "UTF-8, APPLICATION/vnd.api+JSON"
  })
  void aJsonKeyIsTheSameInEveryCharset(Charset charset, String type) {
    String body = "{\"k\":\"Jörg\"}";

    assertThat(
            site("key: json:k")
                .statuses(
                    post("/", JSON, "\ufeff" + body), get("/").body(type, body.getBytes(charset))))
        .containsExactly(200, 429);
  }

  @Test
  void aFormKeyIsTheSameInEveryCharset() {
    String latin = FORM + "; charset=ISO-8859-1";

    assertThat(
            site("key: form:k")
                .statuses(
                    post("/", FORM, "k=J%C3%B6rg"),
                    post("/", FORM, "k=Jörg"),
                    post("/", latin, "k=J%F6rg"),
                    post("/", latin, "k=J%C3%B6rg"),
                    post("/", FORM + ";charset=UTF-16", "k=J%C3%B6rg")))
        .containsExactly(200, 429, 429, 400, 400);
  }

  @Test
  void aBodyThatIsNoFormLeavesTheQuerysParameter() {
    assertThat(site("key: form:k").statuses(post("/", FORM, "k=a"), post("/?k=a", ";", "k=b")))
        .containsExactly(200, 429);
  }

  private static Site site(String settings) {
    return new Site("limits: {a: {http: /**, rate: 1/h, " + settings + "}}");
  }

  private static PlainRequest post(String target, String type, String body) {
    return new PlainRequest("POST " + target).body(type, body.getBytes(UTF_8));
  }

  private static PlainRequest nested(int depth) {
    return post("/", JSON, "{\"k\":1,\"x\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}");
  }

  /** A request that has the value in that source, and nowhere else that the source could read. */
  private static PlainRequest caller(String source, String id) {
    PlainRequest request = get("/u/x");
    Function<Object, Object> resolver = unused -> id;
    switch (source) {
      case "header:id" -> request.header("ID", id);
      case "query:id" -> request = get("/u/x?id=" + id);
      case "cookie:id" -> request.header("Cookie", "xid=1; id=\"" + id + "\"");
      case "path:id" -> request = get("/u/" + id);
      case "form:id" -> request = post("/u/x", FORM, "id=" + id);
      case "json:user.id" -> request = post("/u/x", JSON, "{\"user\":{\"id\":\"" + id + "\"}}");
      case "attribute:id" -> request.setAttribute("id", id);
      case "resolver:registered" -> request.setAttribute("dev.weir.resolver.registered", resolver);
      default -> request.as(id);
    }
    return request;
  }
}
