package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
    value = Counting.class,
    names = {"FIXED", "WEIGHTED"})
class LeaseTest {
  /** Long, so that a busy machine does not pass for an outage. */
  private static final Duration TIMEOUT = ofSeconds(10);

  private final Bench bench = new Bench(Store.REDIS);
  private final Wire wire = new Wire(bench.engine());
  private final Counting counting;
  private final Limit limit;
  private final RateLimiter limiter;

  LeaseTest(Counting counting) {
    this.counting = counting;
    this.limit = counting.leased(1_000, ofMinutes(1), 100);
    this.limiter = instance(wire, limit);
  }

  @Test
  void oneInstanceAdmitsTheWholeLimitInBlocksThatShrink() {
    assertThat(admitted(limiter, 1_100)).isEqualTo(1_000);
    assertThat(wire.costs).hasSizeLessThan(60);
    assertThat(wire.costs.stream().filter(cost -> cost > 1).toList())
        .startsWith(100L)
        .endsWith(2L)
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void aCostAboveWhatIsHeldUsesThatUpAndAsksForTheRest() {
    limiter.tryAcquire("key");

    assertThat(limiter.tryAcquire("key", 1_000).allowed()).isFalse();
    assertThat(limiter.tryAcquire("key", 950)).matches(d -> d.allowed() && d.remaining() == 49);
  }

  @Test
  void aBlockDiesWithItsWindow() {
    limiter.tryAcquire("key");
    bench.advance(ofMinutes(1));
    admitted(instance(new Wire(bench.engine()), limit), 1_100);
    assertThat(limiter.tryAcquire("key").allowed()).isFalse();
  }

  @Test
  void aBlockThatArrivesAfterItsWindowIsDropped() {
    wire.slow = true;
    limiter.tryAcquire("key");
    bench.advance(ofMinutes(2));
    wire.slow = false;
    limiter.tryAcquire("key");
    wire.deliver();
    assertThat(admitted(limiter, 1_200)).isEqualTo(999);
  }

  @Test
  void aPeekIsAnsweredFromTheLeaseDownToItsLastPermit() {
    limiter.tryAcquire("key");
    wire.slow = true;
    limiter.tryAcquire("key", 99);
    int asked = wire.costs.size();

    assertThat(limiter.peek("key").allowed()).isTrue();
    assertThat(wire.costs).hasSize(asked);
  }

  @Test
  void aCostPartlyCoveredByALeaseThatEndsMeanwhileMustComeAgain() {
    limiter.tryAcquire("key");
    wire.stalled = true;
    CompletableFuture<Decision> spanning = limiter.tryAcquireAsync("key", 150);
    bench.advance(ofMinutes(1));
    wire.stalled = false;
    wire.deliver();

    assertThat(spanning.join())
        .extracting(Decision::allowed, Decision::retryAfter)
        .containsExactly(false, ofMillis(1));
  }

  @Test
  void aBlockThatArrivesAfterAResetIsDropped() {
    wire.slow = true;
    limiter.tryAcquire("key");
    limiter.reset("key");
    wire.slow = false;
    wire.deliver();
    assertThat(admitted(limiter, 1_200)).isEqualTo(1_000);
  }

  @Test
  void aRefusalByAnUnleasedLimitCostsNoLeasedPermit() {
    RateLimiter both = instance(wire, limit, Limit.slidingWindow(5, ofSeconds(1)));
    assertThat(admitted(both, 500)).isEqualTo(5);
    assertThat(both.peek("key").allowed()).isFalse();
    bench.advance(ofSeconds(1));
    assertThat(both.tryAcquire("key").allowed()).isTrue();
    assertThat(bench.limiter("api", limit).peek("key").remaining()).isEqualTo(899);
  }

  @Test
  void aRefusalByALeasedLimitCostsNoUnleasedPermit() {
    Limit daily = Limit.slidingWindow(2_000, ofDays(1));
    assertThat(admitted(instance(wire, limit, daily), 1_100)).isEqualTo(1_000);
    assertThat(bench.limiter("api", daily).peek("key").remaining()).isEqualTo(1_000);
  }

  @Test
  void anIdleInstanceStrandsABlockAndAHalfAtMost() {
    assertThat(admitted(limiter, 51)).isEqualTo(51);
    assertThat(admitted(instance(new Wire(bench.engine()), limit), 1_000))
        .isEqualTo(1_000 - 51 - 150);
  }

  @Test
  void onRandomTimelinesAFleetAdmitsNoMoreThanTheLimitAndRefusesOnlyNearIt() {
    int permits = 200;
    int block = 10;
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      List<Wire> wires = Stream.generate(() -> new Wire(bench.engine())).limit(3).toList();
      Limit leased = counting.leased(permits, ofSeconds(1), block);
      List<RateLimiter> fleet = wires.stream().map(each -> instance(each, leased)).toList();
      Model model = new Model(counting.usage, permits, 1_000);
      boolean late = seed % 2 == 1;
      wires.forEach(each -> each.slow = late);
      int stranded = fleet.size() * block * 3 / 2 * (counting == Counting.WEIGHTED ? 2 : 1);
      for (int step = 0; step < 800; step++) {
        bench.advance(ofMillis(random.nextInt(200) == 0 ? random.nextInt(2_000) : step % 2 * 9));
        if (random.nextInt(10) == 0) {
          wires.get(random.nextInt(3)).deliver();
        }
        long cost = 1 + random.nextInt(3);
        long left = model.remaining(bench.now());
        if (fleet.get(random.nextInt(3)).tryAcquire("key" + seed, cost).allowed()) {
          assertThat(left).as("seed %d, step %d", seed, step).isGreaterThanOrEqualTo(cost);
          model.charge(bench.now(), cost);
        } else {
          assertThat(left).as("seed %d, step %d", seed, step).isLessThan(stranded + cost);
        }
      }
    }
  }

  @Test
  void inAnOutageHeldPermitsAreUsedAndThenTheLocalCountGoesOn() {
    try (RedisServer redis = RedisServer.start();
        Weir weir = Weir.builder().redis(redis.url()).timeout(TIMEOUT).build()) {
      RateLimiter leased = weir.limiter("api", counting.leased(1_000, ofDays(366), 100));
      RateLimiter plain = weir.limiter("api", counting.limit(1_000, ofDays(366)));
      leased.tryAcquire("key");
      Await.until("a block is charged", () -> plain.peek("key").remaining() == 899);
      Await.until("it has arrived", () -> leased.peek("key").remaining() == 999);
      redis.close();
      for (long remaining = 998; remaining >= 899; remaining--) {
        assertThat(leased.tryAcquire("key"))
            .extracting(Decision::allowed, Decision::degraded, Decision::remaining)
            .containsExactly(true, false, remaining);
        // Commands fail in order, so any fetch of the next block has failed when this returns.
        assertThat(plain.peek("another key").degraded()).isTrue();
      }
      assertThat(leased.tryAcquire("key"))
          .extracting(Decision::degraded, Decision::remaining)
          .containsExactly(true, 898L);
    }
  }

  @Test
  void aDecisionIsDegradedEvenIfItsTightestLimitWasAnsweredFromALease() {
    try (RedisServer redis = RedisServer.start();
        Weir weir = Weir.builder().redis(redis.url()).timeout(TIMEOUT).build()) {
      Limit tight = counting.leased(1_000, ofDays(366), 100);
      RateLimiter both = weir.limiter("api", tight, Limit.slidingWindow(5_000, ofDays(1)));
      both.tryAcquire("key");
      RateLimiter plain = weir.limiter("api", counting.limit(1_000, ofDays(366)));
      Await.until("a block is charged", () -> plain.peek("key").remaining() == 899);
      Await.until("it has arrived", () -> both.peek("key").remaining() == 999);

      redis.close();

      assertThat(both.tryAcquire("key"))
          .extracting(Decision::allowed, Decision::limit, Decision::degraded)
          .containsExactly(true, 1_000L, true);
    }
  }

  private RateLimiter instance(Wire way, Limit... limits) {
    return Bench.limiter(bench.withShortcuts(way), "api", limits);
  }

  private static long admitted(RateLimiter limiter, int tries) {
    return IntStream.range(0, tries).filter(i -> limiter.tryAcquire("key").allowed()).count();
  }
}
