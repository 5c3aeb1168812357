package dev.weir.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TimesTest {
  @Test
  void aWaitHasTwoUnitsAtMostAndIsRoundedUp() {
    assertThat(List.of(0L, 1L, 59_001L, 61_000L, 3_600_001L, 7_199_000L, 86_399_000L, 493_257_000L))
        .map(Times::length)
        .containsExactly("0 s", "1 s", "1 min", "1 min 1 s", "1 h 1 min", "2 h", "1 d", "5 d 18 h");
  }
}
