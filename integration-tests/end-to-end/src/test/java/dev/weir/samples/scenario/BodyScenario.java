package dev.weir.samples.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import dev.weir.testkit.http.ValueContract;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Keys in a body. Containers differ in how they read one, so what the application finds behind a
 * limit is compared with what it finds in the same server at a path that has none.
 */
interface BodyScenario extends ValueContract {
  String FORM = "application/x-www-form-urlencoded";
  String JSON = "application/json";
  String MULTIPART = "multipart/form-data; boundary=cut";
  String FIELDS = "user=ann&note=caf%C3%A9+au+lait&note=2&empty=&raw=1";
  String PARTS =
      """
      --cut
      Content-Disposition: form-data; name="user"

      %s
      --cut
      Content-Disposition: form-data; name="note"

      café
      --cut
      Content-Disposition: form-data; name="file"; filename="a.txt"

      %s
      --cut--
      """
          .replace("\n", "\r\n");
  int MAX_BODY = 10_000;

  /** The servlet API reads no JSON. */
  @Override
  default List<String> sources() {
    return List.of("query", "header", "cookie", "path", "form", "multipart");
  }

  @Test
  default void aMultipartFormThatTheContainerDoesNotParseHasItsKeyAndStaysWhole() {
    Function<String, Request> upload =
        to ->
            HttpScenario.server
                .post("/shop" + to)
                .header("Content-Type", MULTIPART)
                .body(PARTS.formatted("uploader", "text"));

    assertThat(upload.apply("/contract/form").send())
        .extracting(Response::body, Response::allowance)
        .containsExactly(PARTS.formatted("uploader", "text"), "1 of 2");
    Request plain = HttpScenario.server.post("/shop/contract/form").header("Content-Type", FORM);
    assertThat(plain.body("user=uploader").send().allowance()).isEqualTo("0 of 2");
    assertThat(upload.apply("/unparsed/multipart").send().body()).isEqualTo("uploader");
  }

  @Test
  default void aMultipartFormThatIsTooLargeForItsServletStaysRefused() {
    Request upload =
        HttpScenario.server
            .post("/shop/contract/seen/multipart")
            .header("Content-Type", MULTIPART)
            .body(PARTS.formatted("large", "x".repeat(6000)));

    assertThat(upload.send().status()).isIn(400, 413);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parameters",
        "stream",
        "reader",
        "forward",
        "dispatch",
        "dispatch-back",
        "async",
        "detour",
        "detour-and-on",
        "parameters-then-stream",
        "parameters-then-reader",
        "opened-then-parameters"
      })
  default void aFormIsReadAsIfWeirHadNotLooked(String way) {
    for (boolean chunked : List.of(false, true)) {
      Function<String, Request> form =
          to -> post(to + "?note=query", FORM, FIELDS, chunked).header("X-Read", way);
      assertUnchanged("form", form);
      assertUnchanged("form", form.andThen(request -> request.header("X-Charset", "UTF-8")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parameters-then-error", "stream-then-error"})
  default void anErrorPageFindsAFormAsIfWeirHadNotLooked(String way) {
    Function<String, Response> page =
        to -> post(to + "?note=query", FORM, "user=ann&note=2", false).header("X-Read", way).send();
    Response expected = page.apply("free");

    assertThat(expected.body()).contains(way.startsWith("parameters") ? "user=[ann]" : "query");
    assertThat(page.apply("form"))
        .extracting(Response::status, Response::body)
        .containsExactly(410, expected.body());
  }

  @ParameterizedTest
  @CsvSource({"POST, ;charset=UTF-8", "POST, ;charset=ISO-8859-1", "PUT, ''", "PATCH, ''"})
  default void aFormBecomesParametersAsItsContainerWouldMakeThem(String method, String charset) {
    assertUnchanged(
        "form",
        to ->
            HttpScenario.server
                .request(method, "/shop/echo/" + to)
                .header("Content-Type", FORM + charset)
                .body(FIELDS));
  }

  @ParameterizedTest
  @CsvSource({
    "x=%zz&y=1, UTF-8",
    "%zz=1, UTF-8",
    "x=%4, UTF-8",
    "x=%ff&y=1, UTF-8",
    "x=%ff, ISO-8859-1",
    "=x&&y&z=1=2&, UTF-8",
    "x=1, no-such-charset"
  })
  default void aMalformedFormFaresAsItsContainerDecides(String fields, String charset) {
    assertSameFate(to -> post(to, FORM + ";charset=" + charset, "user=odd&" + fields, false));
  }

  @ParameterizedTest
  @ValueSource(ints = {999, 1000, 1001, 1501})
  default void aFormMayHaveAsManyParametersAsItsContainerAllows(int count) {
    for (String name : List.of("&same", "&k%d")) {
      String fields = IntStream.range(1, count).mapToObj(name::formatted).collect(joining());
      assertSameFate(to -> post(to + "?note=query", FORM, "user=many" + fields, false));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stream-then-reader", "reader-then-stream"})
  default void aBodyIsGivenAsBytesOrAsTextButNotAsBoth(String way) {
    assertThat(List.of("free", "form"))
        .map(to -> post(to, FORM, FIELDS, false).header("X-Read", way).send().status())
        .containsOnly(500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stream", "reader", "async", "listener"})
  default void jsonIsReadAsIfWeirHadNotLooked(String way) {
    for (boolean chunked : List.of(false, true)) {
      Function<String, Request> json =
          to -> post(to, JSON, "{\"user\":\"zoë\"}", chunked).header("X-Read", way);
      assertUnchanged("json", json);
      assertUnchanged("json", json.andThen(request -> request.header("X-Charset", "UTF-8")));
    }
  }

  @Test
  default void aListenerThatReadsAfterItsCallbackHearsOfTheEndOnlyThen() {
    String json = "{\"user\":\"later\"}";

    assertThat(post("json", JSON, json, false).header("X-Read", "slow-listener").send().body())
        .isEqualTo(json);
  }

  @Test
  default void aMultipartFormOfAnySizeIsReadAsIfWeirHadNotLooked() {
    String parts = PARTS.formatted("ann", "x".repeat(2 * MAX_BODY));
    Function<String, Request> upload =
        to -> post(to + "?note=query", MULTIPART, parts, false).header("X-Read", "parts");

    assertUnchanged("form", upload);
    assertUnchanged(
        "form", to -> post(to + "?note=query", MULTIPART, parts, false).header("X-Read", "detour"));
    assertUnchanged("form", upload.andThen(request -> request.header("X-Charset", "UTF-8")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parameters", "stream", "reader", "listener"})
  default void aShadowLimitLetsAnOversizedBodyThroughWhole(String way) {
    for (int length : List.of(MAX_BODY + 1, 5 * MAX_BODY)) {
      for (boolean chunked : List.of(false, true)) {
        assertUnchanged(
            "shadow", to -> post(to, FORM, formOf(length), chunked).header("X-Read", way));
      }
    }
  }

  @Test
  default void aFieldIsOneKeyHoweverItIsSent() {
    assertThat(
            List.of(
                post("form", FORM, "user=kim", false),
                post("form", FORM, "%75ser=k%69m", true),
                post("form?user=kim", FORM, "", false),
                post("form", MULTIPART, PARTS.formatted("kim", ""), false),
                post("form", FORM, "user=lee", false)))
        .extracting(request -> request.send().number("X-RateLimit-Remaining"))
        .containsExactly(999L, 998L, 997L, 996L, 999L);
  }

  @Test
  default void aKeyThatDiffersBetweenTheQueryAndTheBodyGetsA400() {
    assertThat(
            List.of(
                post("form?user=a", FORM, "user=b", false),
                post("form?user=a", MULTIPART, PARTS.formatted("b", ""), false)))
        .extracting(Request::send)
        .allSatisfy(
            refused -> {
              assertThat(refused.status()).isEqualTo(400);
              assertThat(refused.header("Content-Type")).startsWith("application/problem+json");
            });
  }

  private static void assertUnchanged(String limited, Function<String, Request> request) {
    Response expected = request.apply("free").send();
    Response actual = request.apply(limited).send();

    assertThat(List.of(expected.status(), actual.status())).containsOnly(200);
    assertThat(actual.body()).isNotEmpty().isEqualTo(expected.body());
    assertThat(actual.hasRateLimitHeaders()).isEqualTo(!limited.equals("shadow"));
  }

  /** Compares the status, and then the parameters or the type of the exception. */
  private static void assertSameFate(Function<String, Request> request) {
    assertThat(request.apply("form").send().status())
        .isEqualTo(request.apply("free").send().status());
    assertUnchanged("form", request.andThen(each -> each.header("X-Read", "parameters-twice")));
  }

  private static String formOf(int length) {
    String start = "user=long&note=";
    return start + "x".repeat(length - start.length());
  }

  private static Request post(String to, String type, String body, boolean chunked) {
    return HttpScenario.server
        .post("/shop/echo/" + to)
        .header("Content-Type", type)
        .body(body.getBytes(UTF_8), chunked);
  }
}
