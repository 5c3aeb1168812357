package dev.weir.internal.enforce.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
  @Test
  void itContainsWhatWasAddedAndNoNeighbour() {
    int[] added = {0, 15, 16, 500_001, (1 << 20) - 1};
    Fingerprints fingerprints = new Fingerprints();

    IntStream.of(added).forEach(fingerprints::add);

    assertThat(IntStream.range(0, 1 << 20).filter(fingerprints::contains).toArray())
        .containsExactly(added);
  }
}
