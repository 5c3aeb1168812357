package dev.weir.internal.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
  private final Variables variables =
      new Variables(Map.of("A", "1", "EMPTY", "", "ODD", "$1\\${A}"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ${A}                   | 1
      ${A}${A}/s             | 11/s
      ${A:-2}                | 1
      ${UNSET:-redis://h:1}  | redis://h:1
      ${UNSET:-}             | ''
      ${EMPTY}               | ''
      ${EMPTY:-2}            | 2
      ${ODD}                 | $1\\${A}
      $${A}                  | ${A}
      pa$$word$              | pa$$word$
      """)
  void referencesExpandAsInAShell(String text, String expanded) {
    assertThat(variables.expand(text)).isEqualTo(expanded);
  }

  @ParameterizedTest
  @CsvSource({"${A", "${}", "${a.b}", "${UNSET:-${A}}"})
  void aMalformedReferenceIsNotTakenLiterally(String text) {
    assertThatThrownBy(() -> variables.expand(text))
        .hasMessageStartingWith("a variable is written");
  }
}
