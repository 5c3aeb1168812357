package dev.weir.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class YieldingWaitTest {
  private static final Duration BRIEF = Duration.ofNanos(2_000);
  private static final Duration TIME_SLICE = Duration.ofMillis(3);
  private static final int NEVER = Integer.MAX_VALUE;

  private long now = -5_000_000_000L;
  private int yields;
  private Runnable onYield;
  private final YieldingWait yielding = new YieldingWait(() -> now, () -> onYield.run());

  @Test
  void aCallerYieldsUntilANearbyRedisAnswers() {
    assertThat(callersWhoYield(1_000, 5, BRIEF)).isEqualTo(1_000);
    assertThat(yields).isEqualTo(5_000);
  }

  @Test
  void fewYieldForADistantRedis() {
    assertThat(callersWhoYield(100_000, NEVER, BRIEF)).isBetween(8, 300);
  }

  @Test
  void fewYieldOnASaturatedHostAndNoneTwice() {
    assertThat(callersWhoYield(100_000, 2, TIME_SLICE)).isBetween(8, 300).isEqualTo(yields);
  }

  @Test
  void nobodyYieldsMoreThan128Times() {
    callersWhoYield(1, NEVER, BRIEF);

    assertThat(yields).isEqualTo(128);
  }

  @Test
  void oneLongPauseDoesNotEndIt() {
    callersWhoYield(1_000, 1, BRIEF);
    callersWhoYield(200, 1, TIME_SLICE);

    assertThat(callersWhoYield(10, 1, BRIEF)).isEqualTo(10);
  }

  @Test
  void itResumesWithinFiveSecondsOfTheHostCalmingDown() {
    callersWhoYield(100_000, 1, TIME_SLICE);

    assertThat(callersWhoYield(6_000, 1, BRIEF)).isGreaterThanOrEqualTo(1_000);
  }

  /** Makes a call each millisecond, whose answer comes after so many yields of this length. */
  private int callersWhoYield(int calls, int yieldsNeeded, Duration length) {
    int yielded = 0;
    for (int call = 0; call < calls; call++) {
      now += 1_000_000;
      int before = yields;
      CompletableFuture<String> answer = new CompletableFuture<>();
      onYield =
          () -> {
            now += length.toNanos();
            if (++yields - before == yieldsNeeded) {
              answer.complete("answer");
            }
          };
      yielding.until(answer);
      yielded += yields > before ? 1 : 0;
    }
    return yielded;
  }
}
