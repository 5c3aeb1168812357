package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.redis.HandSetRedis;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A count that is filed under another id than in release 0.1.0 goes on from what was there. */
class CarryOverTest {
  private final Bench bench = new Bench(Store.REDIS);
  private final RateLimiter before = bench.limiter("api", Limit.weightedWindow(30, ofHours(1)));
  private final RateLimiter after = bench.limiter("api", Limit.rollingWindow(30, ofHours(1)));

  @Test
  void whatTheFormerDefaultHasCountedIsInUseForOnePeriodAndIsCarriedOverOnce() {
    before.tryAcquire("key", 22);

    assertThat(Site.admitted(() -> after.tryAcquire("key"))).isEqualTo(8);
    assertThat(before.peek("key").remaining()).isEqualTo(8);
    bench.advance(ofHours(1));
    assertThat(Site.admitted(() -> after.tryAcquire("key"))).isEqualTo(30);
  }

  @Test
  void ofAnEarlierWindowOnlyWhatHasNotFadedIsCarriedOver() {
    before.tryAcquire("key", 20);
    bench.advance(ofMinutes(90));
    before.tryAcquire("key", 3);

    assertThat(after.peek("key").remaining()).isEqualTo(17);
    bench.advance(ofMinutes(30));
    assertThat(after.peek("key").remaining()).isEqualTo(27);
  }

  @Test
  void aResetDoesNotBringTheFormerCountBack() {
    before.tryAcquire("key", 22);
    after.tryAcquire("key");

    after.reset("key");

    assertThat(after.peek("key").remaining()).isEqualTo(30);
  }

  @Test
  void aForeignValueUnderTheFormerKeyIsPassedOver() {
    before.tryAcquire("key", 22);
    String former = HandSetRedis.connection().call("KEYS", "weir:*").texts().get(0);
    HandSetRedis.connection().call("SET", former, "abc");

    assertThat(after.tryAcquire("key"))
        .extracting(Decision::degraded, Decision::remaining)
        .containsExactly(false, 29L);
  }

  @Test
  void anApplicationThatKeptTheFormerDefaultForItsRolloutGoesOnFromItsOwnCount() {
    bench.limiter("weir", Limit.weightedWindow(30, ofHours(1))).tryAcquire("key", 10);
    ofApplication("/shop", Counting.WEIGHTED).tryAcquire("key", 12);
    RateLimiter rolling = ofApplication("/shop", Counting.ROLLING);

    assertThat(Site.admitted(() -> rolling.tryAcquire("key"))).isEqualTo(8);
    bench.advance(ofMinutes(61));
    assertThat(rolling.peek("key").remaining()).isEqualTo(30);
  }

  @ParameterizedTest
  @EnumSource
  void twoApplicationsEachGoOnFromTheCountThatTheyShared(Counting counting) {
    Counting former = counting == Counting.ROLLING ? Counting.WEIGHTED : counting;
    bench.limiter("weir", former.limit(30, ofHours(1))).tryAcquire("key", 22);

    for (String application : List.of("/", "/shop")) {
      RateLimiter limiter = ofApplication(application, counting);

      assertThat(Site.admitted(() -> limiter.tryAcquire("key"))).as(application).isEqualTo(8);
    }
  }

  private RateLimiter ofApplication(String application, Counting counting) {
    List<LimitSpec> specs =
        LimitSpec.of("weir", application, List.of(counting.limit(30, ofHours(1)).rate));
    return bench.limiter(() -> Rule.of("weir", specs));
  }
}
