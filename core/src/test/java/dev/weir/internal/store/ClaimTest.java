package dev.weir.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Quota;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClaimTest {
  @Test
  void twoClaimsOnOneTallyBecomeTheStricter() {
    List<Claim> claims = new ArrayList<>();

    new Claim(perHour(8), "alice", 3).addTo(claims);
    new Claim(perHour(2), "alice", 1).addTo(claims);
    new Claim(perHour(8), "bob", 1).addTo(claims);

    assertThat(claims)
        .containsExactly(new Claim(perHour(2), "alice", 3), new Claim(perHour(8), "bob", 1));
  }

  private static Budget perHour(long permits) {
    return Budget.of("transfer", Quota.of(Algorithm.FIXED_WINDOW, permits, Duration.ofHours(1)));
  }
}
