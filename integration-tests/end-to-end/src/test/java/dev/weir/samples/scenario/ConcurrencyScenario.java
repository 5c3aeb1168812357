package dev.weir.samples.scenario;

import static dev.weir.samples.scenario.HttpScenario.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A limit on requests in flight. A place may be freed after the client is answered. */
interface ConcurrencyScenario {
  // Shorter than a lease, so that its expiry cannot pass for a release.
  Duration RELEASING = Duration.ofSeconds(8);

  @ParameterizedTest
  @CsvSource({"async, well, 200", "dispatched, broken, 500"})
  default void aSecondRequestIsRefusedUntilTheFirstHasEnded(String when, String end, int status) {
    Request held = get("/single/held?when=" + when + "&end=" + end).apiKey(when + end);
    Request second = get("/single/quick").apiKey(when + end);

    CompletableFuture<Response> first = CompletableFuture.supplyAsync(held::send);
    Await.until("the first is in flight", () -> get("/gate").send().body().equals("true"));
    try {
      assertThat(second.send().refusedBy()).isEqualTo("single");
    } finally {
      get("/gate/open").send();
    }

    assertThat(first.join().status()).isEqualTo(status);
    Await.until("its place is free", RELEASING, () -> second.send().status() == 200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"closed", "dropped"})
  default void aWebSocketHoldsItsSlotUntilItEnds(String end) {
    Request second = get("/single/quick").apiKey(end);
    WebSocket socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .header("X-Api-Key", end)
            .buildAsync(
                URI.create("ws://127.0.0.1:" + HttpScenario.server.port() + "/shop/single/socket"),
                new WebSocket.Listener() {})
            .join();

    // Weir looks at the connection five times a second, so this spans a few looks.
    Instant later = Instant.now().plusMillis(500);
    Await.until(
        "the socket has been open for a while",
        () -> {
          assertThat(second.send().refusedBy()).isEqualTo("single");
          return Instant.now().isAfter(later);
        });
    if (end.equals("closed")) {
      socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
    } else {
      socket.abort();
    }

    Await.until("its slot is free", RELEASING, () -> second.send().status() == 200);
    assertThat(HttpScenario.server.console()).doesNotContain("upgraded connections");
  }
}
