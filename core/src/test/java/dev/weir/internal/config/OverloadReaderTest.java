package dev.weir.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.yaml.FileText;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverloadReaderTest {
  @ParameterizedTest
  @ValueSource(strings = {"true", "on", "${SHED:-true}", "{}", "", "{key: global}"})
  void trueOrTheSectionItselfTurnsItOn(String value) {
    assertThat(parse("overload: " + value).overload()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"overload: false", "overload: off", "limits: {}"})
  void falseOrNoSectionLeavesItOff(String file) {
    assertThat(parse(file).overload()).isEmpty();
  }

  @Test
  void theDigestTellsOnFromOff() {
    assertThat(parse("overload: true").digest())
        .isEqualTo(parse("overload: {}").digest())
        .isNotEqualTo(parse("overload: false").digest());
  }

  private static Configuration parse(String file) {
    return Configuration.parse(new FileText("weir.yaml", file), Map.of());
  }
}
