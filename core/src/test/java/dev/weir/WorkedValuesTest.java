package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The examples of docs/algorithms.md, and timelines too long for chance to find. */
@ParameterizedClass
@EnumSource(Store.class)
class WorkedValuesTest {
  private final Bench bench;

  WorkedValuesTest(Store store) {
    bench = new Bench(store);
  }

  @Test
  void weightedWithPrevious60AndCurrent12WaitsOneSecondAt12Seconds() {
    RateLimiter limiter = bench.limiter("api", Limit.weightedWindow(60, ofMinutes(1)));
    limiter.tryAcquire("alice", 60);
    bench.advance(ofSeconds(72));
    assertThat(limiter.tryAcquire("alice", 12).allowed()).isTrue();
    assertThat(limiter.tryAcquire("alice").retryAfter()).hasSeconds(1);
  }

  @Test
  void weightedWithCurrent60WaitsElevenSecondsAt50Seconds() {
    RateLimiter limiter = bench.limiter("api", Limit.weightedWindow(60, ofMinutes(1)));
    bench.advance(ofSeconds(50));
    limiter.tryAcquire("alice", 60);
    assertThat(limiter.tryAcquire("alice").retryAfter()).hasSeconds(11);
  }

  @Test
  void weightedLetsNearlyTwiceTheLimitPassInOnePeriod() {
    RateLimiter limiter = bench.limiter("api", Limit.weightedWindow(60, ofMinutes(1)));
    bench.advance(ofMillis(59_999));
    assertThat(limiter.tryAcquire("alice", 60).allowed()).isTrue();
    bench.advance(ofMillis(59_001));
    assertThat(limiter.tryAcquire("alice", 59).allowed()).isTrue();
  }

  @Test
  void weightedCountsAFractionOfAPermitThatADoubleWouldLose() {
    long year = ofDays(366).toMillis();
    long permits = 31 * year + 1;
    RateLimiter limiter = bench.limiter("api", Limit.weightedWindow(permits, ofMillis(year)));
    bench.advance(limiter.tryAcquire("alice", permits).resetAfter().minusMillis(1));
    // In the last millisecond 31 + 1/year are in use, which rounds up.
    assertThat(limiter.peek("alice").remaining()).isEqualTo(permits - 32);
  }

  @Test
  void fixedFiveInFiveSecondsLetsNinePassAroundTheWindowsEnd() {
    RateLimiter limiter = bench.limiter("api", Limit.fixedWindow(5, ofSeconds(5)));
    limiter.tryAcquire("alice");
    bench.advance(ofSeconds(4));
    assertThat(limiter.tryAcquire("alice", 4).allowed()).isTrue();
    assertThat(limiter.tryAcquire("alice").retryAfter()).hasSeconds(1);
    bench.advance(ofSeconds(1));
    assertThat(limiter.tryAcquire("alice", 5).allowed()).isTrue();
  }

  @Test
  void slidingFreesEachChargeOnePeriodAfterIt() {
    RateLimiter limiter = bench.limiter("api", Limit.slidingWindow(5, ofSeconds(5)));
    limiter.tryAcquire("alice");
    bench.advance(ofSeconds(4));
    limiter.tryAcquire("alice", 4);
    bench.advance(ofSeconds(1));
    assertThat(limiter.tryAcquire("alice", 2).retryAfter()).hasSeconds(4);
    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void slidingStaysExactWhenItsRunningTotalWrapsInLua() {
    long cost = 499_999_999_999L;
    RateLimiter limiter = bench.limiter("api", Limit.slidingWindow(2 * cost + 1, ofMillis(2)));
    limiter.tryAcquire("alice", cost);
    for (long total = cost; total < (1L << 50) + 5 * cost; total += cost) {
      bench.advance(ofMillis(1));
      assertThat(limiter.tryAcquire("alice", cost).remaining()).isOne();
    }
  }
}
