package dev.weir.testkit.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

/**
 * The part of {@link HttpContract} about a client that hangs up. Each request that is left holds a
 * slot, whose return shows that Weir has seen its end.
 */
public interface LeavingContract {
  /** Where the application is, without a final slash. */
  String baseUrl();

  @Test
  default void aClientThatLeavesBeforeTheResponseStaysChargedAndClearsNothing() throws IOException {
    Request failedLogin = get("/left/login").header("X-Status", "401");
    assertThat(failedLogin.send().allowance()).isEqualTo("99 of 100");

    try (Upload one = new Upload(uri("/leaving/login"), "login");
        Upload other = new Upload(uri("/leaving/login"), "login")) {
      Await.until("one of two is refused", () -> one.isAnswered() || other.isAnswered());
    }
    awaitTheEnd("login");

    assertThat(failedLogin.send().allowance()).isEqualTo("97 of 100");
  }

  @Test
  default void aClientThatLeavesDuringTheResponseStaysCharged() throws IOException {
    byte[] moreThanSocketsHold = new byte[16 << 20];
    Request download =
        new Request("POST", uri("/leaving/download"))
            .apiKey("download")
            .header("Content-Type", "text/plain")
            .body(moreThanSocketsHold, false);
    assertThat(download.leaveDuringResponse()).isEqualTo(200);
    awaitTheEnd("download");

    assertThat(get("/left/download").send().allowance()).isEqualTo("98 of 100");
  }

  private void awaitTheEnd(String apiKey) {
    Request slot = get("/leaving/slot").apiKey(apiKey);
    Await.until("the slot is free", () -> slot.send().status() == 200);
  }

  private Request get(String path) {
    return new Request("GET", uri(path));
  }

  private URI uri(String path) {
    return URI.create(baseUrl() + "/contract" + path);
  }
}
