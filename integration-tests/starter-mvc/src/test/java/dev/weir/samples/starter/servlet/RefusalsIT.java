package dev.weir.samples.starter.servlet;

import static dev.weir.samples.starter.servlet.Site.allowance;
import static dev.weir.samples.starter.servlet.Site.header;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.testkit.Await;
import io.micrometer.observation.Observation;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client and a trace see of the limits in {@link Shop}. */
class RefusalsIT {
  @AutoClose
  static final Site SITE =
      Site.start(
          Shop.class,
          """
          features=(WebMvc)?Observation|(Web)?Endpoint|(Servlet)?ManagementContext|Tomcat.*Management.*|Jackson|ErrorMvc
          management.server.address=127.0.0.1
          management.server.port=0
          management.endpoints.web.exposure.include=stock
          weir.http.headers=[x-ratelimit, ietf-draft-10]
          weir.limits.route.http=[/route, /actuator/**]
          weir.limits.route.rate=1/h
          weir.limits.route.key=header:X-Client
          """);

  @BeforeEach
  void clearTheCounts() {
    SITE.context().getBean(Weir.class).clear();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/direct", "/wrapped", "/callable", "/local-catch-all"})
  void aMethodsRefusalIsTheFiltersInSpiteOfEveryCatchAll(String path) {
    HttpResponse<String> filters = second("/route");

    HttpResponse<String> methods = second(path, "X-Catch-All", "yes");

    assertThat(methods.statusCode()).isEqualTo(filters.statusCode()).isEqualTo(429);
    assertThat(methods.headers().map().keySet()).isEqualTo(filters.headers().map().keySet());
    assertThat(header(methods, "Content-Type")).isEqualTo(header(filters, "Content-Type"));
    assertThat(allowance(methods)).isEqualTo("0 of 1");
    assertThat(methods.body().replaceAll("\\d+ s", ""))
        .isEqualTo(filters.body().replaceAll("\\d+ s", "").replace("route", "stock"));
  }

  @Test
  void aRefusalOnAThreadThatKnowsNoRequestIsA429Too() {
    HttpResponse<String> refused = second("/future");

    assertThat(refused.statusCode()).isEqualTo(429);
    assertThat(header(refused, "Retry-After")).matches("\\d+");
  }

  @Test
  void anOutboundLimitsRefusalIsA503WithoutItsHeaders() {
    HttpResponse<String> refused = second("/outbound");

    assertThat(refused.statusCode()).isEqualTo(503);
    assertThat(header(refused, "Retry-After")).matches("\\d+");
    assertThat(refused.headers().map().keySet())
        .noneMatch(name -> name.matches("(?i).*ratelimit.*"));
  }

  @Test
  void aRefusalReplacesWhatTheControllerHasBegunAndKeepsItsOtherHeaders() {
    HttpResponse<String> refused = second("/begun");

    assertThat(refused.body()).startsWith("{\"type\"");
    assertThat(header(refused, "Content-Disposition")).isEmpty();
    assertThat(header(refused, "X-Trace")).isEqualTo("a | b");
  }

  @ParameterizedTest
  @CsvSource({"/locally-handled, stock", "/advised, advice"})
  void aHandlerThatNamesTheExceptionWinsOverEarlierCatchAlls(String path, String body) {
    HttpResponse<String> refused = second(path, "X-Catch-All", "yes");

    assertThat(refused.statusCode()).isEqualTo(418);
    assertThat(refused.body()).isEqualTo(body);
  }

  @Test
  void soDoesAResolverWhoseCodeNamesIt() {
    assertThat(second("/wrapped", "X-Resolve", "yes").statusCode()).isEqualTo(402);
  }

  @Test
  void otherFailuresStillReachTheCatchAlls() {
    assertThat(SITE.get("/broken").body()).isEqualTo("advice");
    assertThat(SITE.get("/broken", "X-Catch-All", "yes").statusCode()).isEqualTo(502);
  }

  @Test
  void noResponseNamesAJavaClassOrMethod() {
    List<HttpResponse<String>> responses =
        List.of(
            second("/unnamed"), SITE.get("/unnamed"), SITE.get("/unnamed", "Accept", "text/html"));

    assertThat(responses).extracting(HttpResponse::statusCode).containsExactly(200, 429, 429);
    for (HttpResponse<String> response : responses) {
      assertThat(header(response, "RateLimit-Policy")).contains("method-");
      assertThat(response.headers().map() + response.body())
          .doesNotContain("dev.weir", "Shop", "Pages", "unnamed", "Exception");
    }
  }

  @Test
  void anAnnotationReadsTheRequestAndTellsTheClientWhereItStands() {
    assertThat(allowance(SITE.get("/unnamed"))).isEqualTo("1 of 2");
    for (String each : List.of("a", "b")) {
      assertThat(SITE.statuses(2, "/items/" + each)).containsExactly(200, 429);
      assertThat(SITE.statuses(2, "/direct", "X-Client", each)).containsExactly(200, 429);
      assertThat(SITE.statuses(2, "/callable", "X-Client", "c" + each)).containsExactly(200, 429);
    }
  }

  @Test
  void aForwardMeetsTheLimitOfItsTarget() {
    assertThat(SITE.statuses(2, "/alias")).containsExactly(200, 429);
  }

  @Test
  void anEventStreamHoldsItsSlotUntilItEnds() {
    Shop.Pages pages = SITE.context().getBean(Shop.Pages.class);
    assertThat(openStream()).isEqualTo(200);
    assertThat(openStream()).isEqualTo(429);

    pages.oldestStream().complete();

    Await.until("the slot is free", () -> openStream() == 200);
    pages.oldestStream().complete();
  }

  @ParameterizedTest
  @CsvSource({
    "/route, http.server.requests, route",
    "/wrapped, http.server.requests, stock",
    "/future, http.server.requests, shelf",
    "/observed, http.server.requests, stock",
    "/observed, counting, stock"
  })
  void theObservationCarriesTheLimitThatRefused(String path, String observation, String limit) {
    var ended = SITE.context().getBean(Shop.Ended.class).contexts;
    ended.clear();

    second(path);

    Await.until("the observation has ended", () -> limits(ended, observation).contains(limit));
    assertThat(ended).allMatch(each -> each.getLowCardinalityKeyValue("weir.limit") == null);
    assertThat(limits(ended, observation)).contains("none");
  }

  @Test
  void theManagementPortHasNoRoutesButAnswersAMethodsRefusal() {
    Site management = SITE.managementPort();

    assertThat(management.statuses(2, "/actuator")).containsOnly(200);
    assertThat(management.statuses(2, "/actuator/stock")).containsExactly(200, 429);
  }

  private static List<String> limits(Queue<Observation.Context> ended, String name) {
    return ended.stream()
        .filter(each -> name.equals(each.getName()))
        .map(each -> each.getHighCardinalityKeyValue("weir.limit"))
        .map(limit -> limit == null ? "none" : limit.getValue())
        .toList();
  }

  private static int openStream() {
    return Site.send(SITE.request("/events"), HttpResponse.BodyHandlers.ofInputStream())
        .statusCode();
  }

  private static HttpResponse<String> second(String path, String... headers) {
    assertThat(SITE.get(path, headers).statusCode()).isEqualTo(200);
    return SITE.get(path, headers);
  }
}
