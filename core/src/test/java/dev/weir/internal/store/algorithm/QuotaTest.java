package dev.weir.internal.store.algorithm;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QuotaTest {
  @Test
  void anInstancesPartOfABucketHasItsPartOfTheRateAndOfTheBurstRoundedUp() {
    assertThat(Quota.tokenBucket(10, ofSeconds(1), 101).divided(4, 1))
        .isEqualTo(Quota.tokenBucket(3, ofSeconds(1), 26));
    assertThat(Quota.tokenBucket(8, ofSeconds(1), 100).divided(4, 30))
        .isEqualTo(Quota.tokenBucket(2, ofSeconds(1), 30));
  }

  @Test
  void theTimeToDrainIsRoundedUp() {
    Quota quota = Quota.leakyBucket(3, ofSeconds(1), 5, ofSeconds(1));

    assertThat(quota.timeToDrain(1)).isEqualTo(334);
    assertThat(quota.timeToDrain(3)).isEqualTo(1_000);
  }
}
