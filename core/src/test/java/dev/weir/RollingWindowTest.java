package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.engine.lease.LeasingEngine;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.redis.HandSetRedis;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A limit with nothing but a rate means what it says. */
class RollingWindowTest {
  @ParameterizedTest
  @EnumSource
  void aClientThatCallsEvery61SecondsPassesOneAMinute(Store store) {
    Bench bench = new Bench(store);
    RateLimiter limiter = withRate(bench, "1/min");

    for (int call = 0; call < 30; call++) {
      assertThat(limiter.tryAcquire("key").allowed()).as("call %d", call).isTrue();
      assertThat(limiter.tryAcquire("key").retryAfter()).hasSeconds(60);
      bench.advance(ofSeconds(61));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBatchThatComesAMinuteLaterEachDayGetsItsWholeLimit(Store store) {
    Bench bench = new Bench(store);
    RateLimiter limiter = withRate(bench, "10/d");

    for (int day = 0; day < 4; day++) {
      assertThat(Site.admitted(() -> limiter.tryAcquire("key"))).isEqualTo(10);
      bench.advance(ofDays(1).plusMinutes(1));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aGreedyClientGetsItsLimitInAnHourAndNoMore(Store store) {
    Bench bench = new Bench(store);
    RateLimiter limiter = withRate(bench, "1000/h");
    bench.advance(ofHours(1).minusSeconds(1));

    long admitted = 0;
    for (int minute = 0; minute < 60; minute++) {
      while (limiter.tryAcquire("key", 10).allowed()) {
        admitted += 10;
      }
      bench.advance(ofMinutes(1));
    }

    assertThat(admitted).isEqualTo(1_000);
  }

  @ParameterizedTest
  @CsvSource({"MEMORY, 65", "MEMORY, 100", "MEMORY, 1000", "MEMORY, 50000", "REDIS, 200"})
  void anEvenClientAt97PercentOfTheRateIsNeverRefused(Store store, int permits) {
    Bench bench = new Bench(store);
    RateLimiter limiter = withRate(bench, permits + "/min");
    long start = bench.now();

    for (int call = 0; call < 3 * permits; call++) {
      bench.advance(ofMillis(start + (long) (call * 60_000L / (0.97 * permits)) - bench.now()));
      assertThat(limiter.tryAcquire("key").allowed()).as("call %d", call).isTrue();
    }
  }

  /** Two exact windows bound it: one of the period, and one that is a 64th longer. */
  @ParameterizedTest
  @EnumSource
  void onRandomTimelinesNoPermitComesBackEarlyOrOverA64thLate(Store store) {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      Bench bench = new Bench(store);
      long permits = 1 + random.nextLong(List.of(64, 200, 100_000).get(seed % 3));
      long period = 1 + random.nextLong(random.nextBoolean() ? 1_000 : 100_000_000);
      RateLimiter limiter = bench.limiter("api", Limit.rollingWindow(permits, ofMillis(period)));
      Model exact = new Model(Model::slidingWindow, permits, period);
      Model late =
          new Model(Model::slidingWindow, permits, period + (permits > 64 ? period / 64 : 0));

      for (int step = 0; step < 150; step++) {
        bench.advance(ofMillis(random.nextLong(2 + period / (random.nextInt(20) == 0 ? 2 : 50))));
        long cost = 1 + random.nextLong(1 + permits / 20);
        long now = bench.now();
        Decision decision = limiter.tryAcquire("key", cost);
        if (decision.allowed()) {
          assertThat(exact.remaining(now)).as("seed %d", seed).isGreaterThanOrEqualTo(cost);
          exact.charge(now, cost);
          late.charge(now, cost);
        } else {
          assertThat(late.remaining(now)).as("seed %d", seed).isLessThan(cost);
        }
        assertThat(decision.retryAfter().toMillis()).isLessThanOrEqualTo(period);
        assertThat(decision.resetAfter().toMillis()).isLessThanOrEqualTo(period);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1000, 1000000000000", "20000, 1000000000000", "20000, 5"})
  void onRandomTimelinesServersWithLeasesAdmitNoMoreThanTheLimitInAnyPeriod(
      long period, long largest) {
    Random random = new Random(period + largest);
    Bench bench = new Bench(Store.REDIS);
    Limit limit = Limit.rollingWindow(600, ofMillis(period)).lease(largest);
    Wire wire = new Wire(bench.engine());
    List<LeasingEngine> fleet = Stream.generate(() -> bench.withShortcuts(wire)).limit(3).toList();
    List<RateLimiter> limiters =
        fleet.stream().map(each -> Bench.limiter(each, "api", limit)).toList();
    Model exact = new Model(Model::slidingWindow, 600, period);

    for (int step = 0; step < 400; step++) {
      RateLimiter limiter = limiters.get(random.nextInt(3));
      long admitted = 0;
      for (int i = random.nextInt(10) == 0 ? 200 : 8; i > 0; i--) {
        Decision decision = limiter.tryAcquire("key");
        admitted += decision.allowed() ? 1 : 0;
        assertThat(decision.resetAfter().toMillis()).isLessThanOrEqualTo(period);
      }
      assertThat(admitted).as("step %d", step).isLessThanOrEqualTo(exact.remaining(bench.now()));
      exact.charge(bench.now(), admitted);
      bench.advance(ofMillis(random.nextLong(period / 50)));
      fleet.forEach(LeasingEngine::returnUnused);
    }

    assertThat(wire.costs).as("blocks were taken").anyMatch(cost -> cost > 1);
  }

  @ParameterizedTest
  @CsvSource({"1000000, 66", "10, 130"})
  void aLogStaysShortWhateverIsChargedToIt(long permits, int mostEntries) {
    Bench bench = new Bench(Store.REDIS);
    LimitSpec spec = LimitSpec.of("api", Limit.rollingWindow(permits, ofMinutes(1)).rate);
    Runnable charge =
        () ->
            bench.engine().decide(Action.CHARGE, List.of(new PermitRequest(spec, "key", 1))).join();

    charge.run();
    String key = HandSetRedis.connection().call("KEYS", "weir:*").texts().get(0);
    assertThat(HandSetRedis.connection().call("STRLEN", key).number()).isEqualTo(24);

    for (int i = 0; i < 700; i++) {
      bench.advance(ofMillis(100));
      charge.run();
    }
    assertThat(HandSetRedis.connection().call("STRLEN", key).number())
        .isBetween(64L * 16, 8 + 16L * mostEntries);
  }

  @Test
  void aLimitOfAWeightedAndARollingWindowCountsEachByItself() {
    Bench bench = new Bench(Store.REDIS);
    RateLimiter both =
        bench.limiter(
            "api", Limit.weightedWindow(100, ofMinutes(1)), Limit.rollingWindow(10, ofMinutes(1)));
    both.tryAcquire("key", 10);

    bench.advance(ofMinutes(1));

    assertThat(both.tryAcquire("key", 10).allowed()).isTrue();
  }

  private static RateLimiter withRate(Bench bench, String rate) {
    return new Site(bench, "api: {rate: " + rate + "}").limiter("api");
  }
}
