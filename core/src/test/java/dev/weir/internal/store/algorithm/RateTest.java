package dev.weir.internal.store.algorithm;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RateTest {
  @Test
  void theTimeToDrainIsRoundedUp() {
    Rate rate = Rate.leakyBucket(3, ofSeconds(1), 5, ofSeconds(1));

    assertThat(rate.timeToDrain(1)).isEqualTo(334);
    assertThat(rate.timeToDrain(3)).isEqualTo(1_000);
  }
}
