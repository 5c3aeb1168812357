package dev.weir.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  private static final List<String> KNOWN = List.of("rate", "key", "algorithm", "max-keys");

  @ParameterizedTest
  @CsvSource({
    "rates, rate",
    "kye, key",
    "algo, algorithm",
    "alogrythm, algorithm",
    "maxKeys, max-keys"
  })
  void aNearWordGetsASuggestion(String typed, String meant) {
    assertThat(Spelling.unknown("key", typed, KNOWN)).endsWith("did you mean \"" + meant + "\"?");
  }

  @ParameterizedTest
  @CsvSource({"path", "name", "by", "''"})
  void anotherWordGetsAllTheChoices(String typed) {
    assertThat(Spelling.unknown("key", typed, KNOWN))
        .endsWith("expected one of: rate, key, algorithm, max-keys");
  }
}
