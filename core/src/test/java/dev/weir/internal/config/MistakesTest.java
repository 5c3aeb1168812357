package dev.weir.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.config.yaml.RulesException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MistakesTest {
  static Stream<Arguments> mistakes() throws IOException {
    try (InputStream in = MistakesTest.class.getResourceAsStream("mistakes.txt")) {
      return Stream.of(new String(in.readAllBytes(), UTF_8).strip().split("\n\n"))
          .skip(1)
          .map(paragraph -> paragraph.split("\n=> ", 2))
          .map(parts -> Arguments.of(parts[0] + "\n", parts[1].replace("\n=> ", "\n")));
    }
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("mistakes")
  void aMistakeIsReportedWithFileLineCauseAndFix(String file, String message) {
    String pattern =
        Stream.of(message.split("\\.{3}", -1)).map(Pattern::quote).collect(joining(".*"));

    assertThatThrownBy(() -> Configuration.parse(new FileText("weir.yaml", file), Map.of()))
        .isInstanceOf(RulesException.class)
        .hasMessageMatching(pattern)
        .hasMessageNotContaining("hunter2")
        .message()
        .as("a mistake names its subject")
        .doesNotContainPattern("(?m)^weir.yaml:\\d+: (goes|needs|must|may|is|has|takes|cannot) ");
  }
}
