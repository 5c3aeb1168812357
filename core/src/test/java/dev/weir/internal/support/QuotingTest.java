package dev.weir.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QuotingTest {
  @Test
  void aQuoteStaysOnOneLineAndHidesNothing() {
    assertThat(Quoting.quote("é\"\\\n\u200b")).isEqualTo("\"é\\\"\\\\\\u000a\\u200b\"");
  }

  @Test
  void aLongQuoteIsCut() {
    assertThat(Quoting.quote("x".repeat(500))).isEqualTo("\"" + "x".repeat(120) + "...\"");
  }

  @Test
  void asciiEscapesSeparatorsBracesAndItsOwnEscape() {
    assertThat(Quoting.ascii("Shop#buy(int):{é}%")).isEqualTo("Shop#buy(int)%3A%7B%C3%A9%7D%25");
  }
}
