package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A clock that steps back frees nothing, and does not add the step to anyone's wait. */
@ParameterizedClass
@EnumSource(Store.class)
class ClockStepTest {
  private final Bench bench;

  ClockStepTest(Store store) {
    bench = new Bench(store);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rate: 5/s                                                  | 1000
          rate: 5/s, algorithm: fixed-window                         | 1000
          rate: 5/s, algorithm: weighted-window                      | 200
          rate: 5/s, algorithm: sliding-window                       | 1000
          rate: 5/s, algorithm: token-bucket                         | 200
          rate: 5/s, algorithm: leaky-bucket, burst: 4, max-wait: 1h | 200
          max: 5, algorithm: concurrency, expire-after: 1s           | 1000
          rate: 5/s, algorithm: fixed-window, ban: 1min              | 60000
          """)
  void aSpentKeyWaitsOnePeriodAtMostAndThenPasses(String limit, long wait) {
    RateLimiter limiter = new Site(bench, "api: {" + limit + "}").limiter("api");
    assertThat(Site.admitted(() -> limiter.tryAcquire("alice"))).isEqualTo(5);

    bench.advance(ofSeconds(-600));

    assertPassesAfter(limiter, ofMillis(wait));
  }

  @Test
  void aCalendarDayEndsAtTheNextMidnight() {
    RateLimiter limiter = new Site(bench, "api: {rate: 1/day, time-zone: UTC}").limiter("api");
    bench.advanceTo("2027-01-15T08:00:00Z");
    limiter.tryAcquire("alice");

    bench.advanceTo("2027-01-12T20:00:00Z");

    assertPassesAfter(limiter, ofHours(4));
  }

  @Test
  void aSlidingWindowKeepsTheTimesOfChargesFromBeforeTheStep() {
    RateLimiter limiter = bench.limiter("api", Limit.slidingWindow(4, ofSeconds(60)));
    for (int i = 0; i < 4; i++) {
      limiter.tryAcquire("alice");
      bench.advance(ofSeconds(10));
    }

    bench.advance(ofSeconds(-30));

    assertThat(limiter.tryAcquire("alice", 2).retryAfter()).isEqualTo(ofSeconds(60));
    assertPassesAfter(limiter, ofSeconds(50));
  }

  private void assertPassesAfter(RateLimiter limiter, Duration wait) {
    assertThat(limiter.tryAcquire("alice").retryAfter()).isEqualTo(wait);
    bench.advance(wait.minusMillis(1));
    assertThat(limiter.tryAcquire("alice").retryAfter()).isEqualTo(ofMillis(1));
    bench.advance(ofMillis(1));
    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
  }
}
