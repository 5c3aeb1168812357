package dev.weir.samples.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Charges that depend on how a request ends. They may be settled after the client is answered. */
interface OutcomeScenario {
  Duration SETTLING = Duration.ofSeconds(15);

  @ParameterizedTest
  @CsvSource({
    "now, error, 403, 3",
    "now, back, 302, 3",
    "now, onward, 302, 0",
    "now, denied, 500, 3",
    "now, broken, 500, 0",
    "async, well, 200, 0",
    "async, status, 403, 3",
    "async, back, 302, 3",
    "dispatched, well, 200, 0",
    "dispatched, error, 403, 3",
    "dispatched, denied, 500, 3",
    "dispatched, broken, 500, 0"
  })
  default void onlyTheOutcomesThatALimitCountsStayCharged(
      String when, String end, int status, int charged) {
    String key = when + end;
    assertThat(attempt("login", when, end).apiKey(key).statuses(3)).containsOnly(status);

    Request good = attempt("login", "now", "well").apiKey(key);
    Await.until(
        charged + " attempts stay charged",
        SETTLING,
        () -> good.send().number("X-RateLimit-Remaining") == 99 - charged);
  }

  @ParameterizedTest
  @ValueSource(strings = {"now", "async", "dispatched"})
  default void aCostThatTheApplicationSetsIsChargedAfterTheWork(String when) {
    assertThat(attempt("export", when, "rows").apiKey(when).send().allowance())
        .isEqualTo("99 of 100");

    Request cheap = attempt("export", "now", "well").apiKey(when);
    int[] looks = {0};
    Await.until(
        "the 60 rows are charged",
        SETTLING,
        () -> cheap.send().number("X-RateLimit-Remaining") == 40 - ++looks[0]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"now", "own-thread", "dispatched"})
  default void aDownloadThatItsClientBreaksOffStaysCharged(String when) throws IOException {
    Request download = attempt("download", when, "gigabyte").apiKey(when);
    assertThat(download.leaveDuringResponse()).isEqualTo(200);

    Request slot = attempt("download-slot", "now", "well").apiKey(when);
    Await.until("the slot is free", SETTLING, () -> slot.send().status() == 200);
    assertThat(attempt("downloaded", "now", "well").apiKey(when).send().allowance())
        .isEqualTo("98 of 100");
  }

  private static Request attempt(String what, String when, String end) {
    return HttpScenario.get("/attempt/" + what + "?when=" + when + "&end=" + end);
  }
}
