package dev.weir.testkit.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What an estimate in a long JSON body does behind every HTTP adapter, under default settings. It
 * needs the handler of {@link HttpContract}, and the rules at {@link #RULES}.
 */
public interface PromptContract {
  /** The rules file on the class path. */
  String RULES = "dev/weir/testkit/http/prompts.yaml";

  /** Where the application is, without a final slash. */
  String baseUrl();

  @ParameterizedTest
  @CsvSource({"plain, false", "plain, true", "watched, false", "watched, true"})
  default void aPromptOfMegabytesIsChargedItsEstimateAndArrivesWhole(String path, boolean chunked) {
    String body = prompt(4_000_000, 300);

    Response response = post("/prompt/" + path, body, chunked).apiKey(path + chunked).send();

    assertThat(response.status()).isEqualTo(200);
    assertThat(response.allowance()).isEqualTo("700 of 1000");
    assertThat(response.body().equals(body)).as("the body is whole").isTrue();
  }

  @Test
  default void aKeyIsStillReadOnlyFromAShortBody() {
    assertThat(post("/login", prompt(66_000, 1), false).send().status()).isEqualTo(413);
  }

  @Test
  default void aPromptThatTheApplicationTurnsDownCostsOne() {
    post("/prompt/plain", prompt(10, 1000), false).apiKey("ann").header("X-Status", "400").send();

    // The client has its response a moment before the adapter reports it.
    Request rest = post("/prompt/plain", prompt(10, 999), false).apiKey("ann");
    Await.until("the estimate is given back", () -> rest.send().status() == 200);
    assertThat(post("/prompt/plain", prompt(10, 1), false).apiKey("ann").send().status())
        .isEqualTo(429);
  }

  private static String prompt(int length, int maxTokens) {
    return "{\"model\":\"m\",\"prompt\":\""
        + "x".repeat(length)
        + "\",\"max_tokens\":"
        + maxTokens
        + "}";
  }

  private Request post(String path, String body, boolean chunked) {
    return new Request("POST", URI.create(baseUrl() + "/contract" + path))
        .header("Content-Type", "application/json")
        .body(body.getBytes(UTF_8), chunked);
  }
}
