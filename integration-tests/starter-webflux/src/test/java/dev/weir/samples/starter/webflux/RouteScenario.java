package dev.weir.samples.starter.webflux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import io.micrometer.common.KeyValue;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.buffer.NettyDataBuffer;

/** What {@code http} rules do in WebFlux, beyond the contract of every adapter. */
abstract class RouteScenario extends RunningShop {
  private static final String FORM = "application/x-www-form-urlencoded";

  @Test
  void blockHoundSeesAHandlerThatSleeps() {
    assertThat(get("/sleep").send().body()).isEqualTo("slept");
    assertThat(BlockingCalls.take()).isNotEmpty().allMatch(call -> call.contains("Thread.sleep"));
  }

  @Test
  void failedLoginsAreLimitedBeforeSpringSecurity() {
    assertThat(as("forged", get("/secure/attempts")).statuses(3)).containsExactly(401, 401, 429);
  }

  @Test
  void aUserHasABudgetAndAnAnonymousOneIsCountedByAddress() {
    assertThat(as("ann.a", get("/thread/user")).statuses(2)).containsExactly(200, 429);
    assertThat(get("/thread/user").statuses(2)).containsExactly(200, 429);
    assertThat(as("anonymousUser.a", get("/thread/user")).statuses(1)).containsExactly(200);
  }

  @Test
  void aClaimGivesTheKeyAndThePlan() {
    assertThat(as("ann.big", get("/secure/tenant")).send().allowance()).isEqualTo("1 of 2");
    assertThat(as("bob.big", get("/secure/tenant")).statuses(2)).containsExactly(200, 429);
    assertThat(as("eve.small", get("/secure/tenant")).send().allowance()).isEqualTo("0 of 1");
  }

  @Test
  void thePrincipalIsLookedUpOnlyForALimitThatMayReadIt() {
    List<String> lookedUp = context.getBean(Shop.class).authenticated;
    get("/thread/free").send();
    as("zoe.a", get("/thread/user")).send();

    assertThat(lookedUp).contains("/thread/user").doesNotContain("/thread/free");
  }

  @ParameterizedTest
  @CsvSource({"/thread/account, X-Account", "/thread/region, X-Region"})
  void aFilterOrAResolverOfTheApplicationGivesTheKey(String path, String header) {
    assertThat(get(path).header(header, "one").statuses(2)).containsExactly(200, 429);
    assertThat(get(path).header(header, "two").send().status()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Accept", "Cookie"})
  void aHeaderThatSpringSecurityWillNotGiveOutLiftsNoLimit(String header) throws IOException {
    String account = "X-Account: " + header + "\r\n";
    assertThat(get("/guarded").header("X-Account", header).send().status()).isEqualTo(200);

    try (Socket socket = open("/guarded", "any", account + header + ": a\u0085b\r\n")) {
      assertThat(statusLine(socket)).endsWith("429");
    }
  }

  @Test
  void aUserIsKnownAlsoIfAFilterHasSetTheContextPath() {
    assertThat(as("amy.a", get("/mounted/thread/user")).statuses(2)).containsExactly(200, 429);
    assertThat(as("ben.a", get("/mounted/thread/user")).statuses(1)).containsExactly(200);
  }

  @Test
  void aRequestThatHasWaitedGoesOnOnItsOwnEventLoop() {
    Request paced = get("/thread/turns");

    assertThat(Stream.generate(paced::send).limit(4))
        .allSatisfy(it -> assertThat(it.body()).startsWith("reactor-http-"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/form/late", "/form/early"})
  void theApplicationStillHasItsFormWhoeverReadItFirst(String path) {
    Request request = post(path, FORM, "note=caf%C3%A9&user=" + path);

    assertThat(request.send().body()).isEqualTo("café");
    assertThat(request.send().refusedBy()).isEqualTo("notes");
    assertThat(post(path, FORM, "note=a&user=other" + path).send().status()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({
    "/contract/json, 100, 200",
    "/contract/json, 30000, 413",
    "/contract/shadow, 30000, 200"
  })
  void eachBufferOfABodyIsReleased(String path, int length, int status) {
    String json = "{\"user\":{\"name\":\"tracked\"}}" + " ".repeat(length);
    Request request = post(path, "application/json", "").body(json.getBytes(UTF_8), true);
    List<NettyDataBuffer> buffers = context.getBean(Shop.class).buffers;
    buffers.clear();

    assertThat(request.header("X-Track", "yes").send().status()).isEqualTo(status);
    assertThat(buffers).isNotEmpty();
    Await.until(
        "all are released",
        Duration.ofSeconds(8),
        () -> buffers.stream().noneMatch(NettyDataBuffer::isAllocated));
  }

  @Test
  void aMultipartFormCannotEscapeAMethodsLimitOnItsField() {
    String body = "--b\r\nContent-Disposition: form-data; name=\"user\"\r\n\r\nann\r\n--b--\r\n";
    Response response = post("/limited/form", "multipart/form-data; boundary=b", body).send();

    assertThat(response.status()).isEqualTo(400);
    assertThat(response.body()).contains("parameters could not be read");
  }

  @Test
  void theStatusThatAnErrorHandlerChoosesIsTheOneThatCounts() {
    assertThat(get("/status/404").statuses(1)).containsOnly(404);
    Await.until(
        "the 404 is refunded", () -> get("/status/404").send().allowance().equals("1 of 2"));
    awaitStatus(401, get("/status/401"));
    awaitStatus(401, get("/status/401"));

    assertThat(get("/status/404").send().refusedBy()).isEqualTo("statuses");
  }

  @Test
  void aCostThatTheHandlerSetsIsChargedAfterwards() {
    assertThat(get("/tokens").send().allowance()).isEqualTo("9 of 10");

    // Each costs 7 in the end. At 1 each, all four would pass.
    assertThat(get("/tokens").statuses(4)).endsWith(429);
  }

  @Test
  void aStreamOfEventsHoldsItsSlotUntilTheClientLeaves() throws IOException {
    try (Socket events = open("/open/events", "events", "")) {
      assertThat(statusLine(events)).endsWith("200");
      assertThat(get("/open/plain").apiKey("events").send().refusedBy()).isEqualTo("open");
    }
    awaitStatus(200, get("/open/plain").apiKey("events"));
  }

  @Test
  void aWebSocketHoldsItsSlotUntilItCloses() throws IOException {
    try (Socket socket = open("/open/socket", "socket", upgrade())) {
      assertThat(statusLine(socket)).endsWith("101");
      assertThat(get("/open/plain").apiKey("socket").statuses(3)).containsOnly(429);
    }
    awaitStatus(200, get("/open/plain").apiKey("socket"));
  }

  @Test
  void aRequestThatOnlyAsksForAWebSocketFreesItsSlot() throws IOException {
    try (Socket socket = open("/open/plain", "no socket", upgrade())) {
      assertThat(statusLine(socket)).endsWith("200");
      awaitStatus(200, get("/open/plain").apiKey("no socket"));
    }
  }

  @Test
  void aGatewayForwardsTheWholeBodyAndKeepsWeirsHeaders() {
    Request request = post("/gateway/orders", "application/json", "{\"user\":\"ann\"}");
    Response forwarded = request.send();

    assertThat(forwarded.body()).isEqualTo("{\"user\":\"ann\"}");
    assertThat(forwarded.allowance()).isEqualTo("1 of 2");
    assertThat(request.statuses(2)).containsExactly(200, 429);
  }

  @Test
  void theObservationOfARefusedRequestNamesTheLimit() {
    get("/thread/region").header("X-Region", "observed").statuses(2);
    get("/function").apiKey("observed").statuses(2);

    Await.until(
        "both are observed", () -> observedLimits().containsAll(List.of("region", "service")));
    assertThat(context.getBean(Shop.class).observed)
        .allMatch(it -> it.getLowCardinalityKeyValue("weir.limit") == null);
  }

  private List<String> observedLimits() {
    return context.getBean(Shop.class).observed.stream()
        .flatMap(it -> Stream.ofNullable(it.getHighCardinalityKeyValue("weir.limit")))
        .map(KeyValue::getValue)
        .toList();
  }

  private static String upgrade() {
    return "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
  }

  private Socket open(String path, String key, String headers) throws IOException {
    URI uri = URI.create(baseUrl() + path);
    Socket socket = new Socket(uri.getHost(), uri.getPort());
    socket.setSoTimeout(60_000);
    String request =
        "GET %s HTTP/1.1\r\nHost: %s\r\nX-Api-Key: %s\r\n%s\r\n"
            .formatted(uri.getPath(), uri.getAuthority(), key, headers);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static String statusLine(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
  }
}
