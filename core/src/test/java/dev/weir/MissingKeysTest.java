package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.rules.request.PlainRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A key that is missing from every request is most likely a mistake in the rules. */
class MissingKeysTest {
  @ParameterizedTest
  @CsvSource({"ip, counted by address", "skip, not counted", "reject, refused"})
  void itIsListedUntilARequestHasIt(String ifMissing, String result) {
    Map<String, Object> limit =
        Map.of(
            "http",
            "/**",
            "rate",
            "2/h",
            "key",
            List.of("ip", "header:X-Api-Kye"),
            "on-missing-key",
            ifMissing);
    try (Weir weir =
        Weir.builder().rules("rules", Map.of("limits", Map.of("api", limit))).build()) {
      send(weir, 9, "X-Api-Key");
      assertThat(weir.status().unappliedLimits()).isEmpty();

      send(weir, 1, "X-Api-Key");
      assertThat(weir.status().unappliedLimits().get("limit \"api\" by header:X-Api-Kye"))
          .contains(result, "misspelt");

      send(weir, 1, "X-Api-Kye");
      send(weir, 50, "X-Api-Key");
      assertThat(weir.status().unappliedLimits()).isEmpty();
    }
  }

  private static void send(Weir weir, int times, String header) {
    for (int i = 0; i < times; i++) {
      weir.guard().acquire(new PlainRequest("GET /").header(header, "key"));
    }
  }
}
