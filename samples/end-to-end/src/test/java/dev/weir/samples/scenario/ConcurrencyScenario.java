package dev.weir.samples.scenario;

import static dev.weir.samples.scenario.HttpScenario.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Request;
import dev.weir.samples.harness.Response;
import dev.weir.testkit.Await;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A limit on requests in flight. A place may be freed after the client is answered. */
interface ConcurrencyScenario {
  // Shorter than a lease, so that its expiry cannot pass for a release.
  Duration RELEASING = Duration.ofSeconds(8);

  @ParameterizedTest
  @CsvSource({"now, well, 200", "now, broken, 500", "async, well, 200", "dispatched, broken, 500"})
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
}
