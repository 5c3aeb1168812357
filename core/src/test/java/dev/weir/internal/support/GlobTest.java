package dev.weir.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobTest {
  private final Random random = new Random(1);

  @Test
  void itAgreesWithARegularExpression() {
    for (int i = 0; i < 5000; i++) {
      String pattern = word();
      String text = word();

      assertThat(new Glob(pattern).matches(text))
          .as("%s on %s", pattern, text)
          .isEqualTo(text.matches(pattern.replace("*", ".*")));
    }
  }

  private String word() {
    return random
        .ints(random.nextInt(7), 0, 3)
        .mapToObj(i -> "ab*".substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
