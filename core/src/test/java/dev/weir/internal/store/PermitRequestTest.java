package dev.weir.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PermitRequestTest {
  @Test
  void twoClaimsOnOneTallyBecomeTheStricter() {
    List<PermitRequest> requests = new ArrayList<>();

    new PermitRequest(perHour(8), "alice", 3).addTo(requests);
    new PermitRequest(perHour(2), "alice", 1).addTo(requests);
    new PermitRequest(perHour(8), "bob", 1).addTo(requests);

    assertThat(requests)
        .containsExactly(
            new PermitRequest(perHour(2), "alice", 3), new PermitRequest(perHour(8), "bob", 1));
  }

  private static LimitSpec perHour(long permits) {
    return LimitSpec.of("transfer", Rate.of(Algorithm.FIXED_WINDOW, permits, Duration.ofHours(1)));
  }
}
