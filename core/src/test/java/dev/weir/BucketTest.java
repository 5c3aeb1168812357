package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.engine.Pacer;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.testkit.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Store.class)
class BucketTest {
  private final Bench bench;

  BucketTest(Store store) {
    bench = new Bench(store);
  }

  @Test
  void tenTokensAtTwoASecondAdmitTenAtOnceAndThenOneEveryHalfSecond() {
    RateLimiter limiter = bench.limiter("api", Limit.tokenBucket(2, ofSeconds(1), 10));
    bench.advance(ofHours(1));
    for (int i = 0; i < 10; i++) {
      assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
    }
    for (int i = 0; i < 5; i++) {
      assertNextTokenAfter(limiter, 500);
    }
  }

  @Test
  void threeASecondDoesNotDrift() {
    RateLimiter limiter = bench.limiter("api", Limit.tokenBucket(3, ofSeconds(1), 2));
    limiter.tryAcquire("alice", 2);
    for (int i = 0; i < 150; i++) {
      assertNextTokenAfter(limiter, i % 3 == 0 ? 334 : 333);
    }
  }

  @Test
  void aRefundDoesNotGiveBackTokensThatHaveComeBackAlready() {
    Limit limit = Limit.tokenBucket(1, ofSeconds(1), 10);
    LimitSpec spec = LimitSpec.of("api", limit.rate);
    LimitResult slow = bench.decider().acquire(spec, "alice", 10);
    bench.advance(ofSeconds(9));
    assertThat(bench.decider().acquire(spec, "alice", 9).allowed()).isTrue();

    PermitRequest refund = new PermitRequest(spec, "alice", 10, slow);
    assertThat(bench.decider().decide(Action.REFUND, List.of(refund)).get(0).remaining()).isOne();
  }

  @Test
  void onlyTheLastTurnInAQueueIsGivenBack() {
    LimitSpec spec = LimitSpec.of("api", Limit.leakyBucket(1, ofSeconds(1), 9, ofMinutes(1)).rate);
    LimitResult first = bench.decider().acquire(spec, "alice", 1);
    LimitResult last = bench.decider().acquire(spec, "alice", 1);

    assertThat(refund(spec, first).remaining()).isEqualTo(8);
    assertThat(refund(spec, last).remaining()).isEqualTo(9);
  }

  @Test
  void aRefundKeepsTheFractionOfATokenThatHasComeBack() {
    LimitSpec spec = LimitSpec.of("api", Limit.tokenBucket(1, ofSeconds(1), 10).rate);
    bench.decider().acquire(spec, "alice", 5);
    bench.advance(ofMillis(400));

    assertThat(refund(spec, bench.decider().acquire(spec, "alice", 1)).resetAfter())
        .isEqualTo(ofMillis(4_600));
  }

  @Test
  void aDebtOfCenturiesIsReportedAsOne() {
    LimitSpec spec = LimitSpec.of("api", Limit.tokenBucket(1, ofHours(1), 10).rate);
    bench
        .decider()
        .decide(Action.CHARGE, List.of(new PermitRequest(spec, "alice", 1_000_000_000_000L)));

    assertThat(bench.decider().acquire(spec, "alice", 1).retryAfter().toDays() / 365)
        .isBetween(100L, 200L);
  }

  @Test
  void aSpentBucketThatIsLoweredIsFullWhenItWouldHaveBeen() {
    bench.limiter("api", Limit.tokenBucket(5_000, ofHours(1), 5_000)).tryAcquire("alice", 5_000);
    RateLimiter lowered = bench.limiter("api", Limit.tokenBucket(100, ofHours(1), 100));

    assertNextTokenAfter(lowered, ofHours(1).toMillis());
    assertThat(lowered.peek("alice").remaining()).isEqualTo(99);
  }

  @Test
  void aLateChargeToALoweredBucketAddsOnlyItsOwnTime() {
    bench.limiter("api", Limit.tokenBucket(5_000, ofHours(1), 5_000)).tryAcquire("alice", 5_000);
    Limit lowered = Limit.tokenBucket(100, ofHours(1), 100);
    chargeLate(lowered, 10);

    assertNextTokenAfter(bench.limiter("api", lowered), ofMinutes(66).toMillis());
  }

  @Test
  void lateChargesOverdrawABucketForLongerThanAPeriod() {
    Limit limit = Limit.tokenBucket(100, ofHours(1), 100);
    chargeLate(limit, 300);
    chargeLate(limit, 299);

    assertNextTokenAfter(bench.limiter("api", limit), ofHours(5).toMillis());
  }

  @Test
  void aLoweredQueueAdmitsNobodyWhoseTurnIsBeyondMaxWait() {
    Duration second = ofSeconds(1);
    bench.limiter("api", Limit.leakyBucket(100, second, 99, second)).tryAcquire("alice", 50);

    assertNextTokenAfter(bench.limiter("api", Limit.leakyBucket(1, second, 99, second)), 500);
  }

  @Test
  void aCallerWaitsUntilAllThatWasChargedBeforeItHasDrained() {
    List<Long> waits = new ArrayList<>();
    RateLimiter limiter = paced(Limit.leakyBucket(10, ofSeconds(1), 9, ofSeconds(10)), waits::add);

    limiter.tryAcquire("alice");
    limiter.tryAcquire("alice", 3);
    limiter.tryAcquire("alice");
    bench.advance(ofMillis(130));
    limiter.tryAcquire("alice");
    limiter.tryAcquire("bob");
    assertThat(limiter.tryAcquire("alice", 9).allowed()).isFalse();

    assertThat(waits).containsExactly(0L, 100L, 400L, 370L, 0L, 0L);
  }

  @Test
  void instancesShareOneRowOfEvenTurns() {
    Limit limit = Limit.leakyBucket(10, ofSeconds(1), 3, ofSeconds(10));
    List<RateLimiter> instances = List.of(paced(limit, Pacer::sleep), paced(limit, Pacer::sleep));
    // The store's clock stands still, so all four arrive at one instant.
    for (int turn = 0; turn < 4; turn++) {
      RateLimiter limiter = instances.get(turn % 2);
      long start = System.nanoTime();
      Decision decision = turn < 2 ? limiter.tryAcquire("a") : limiter.tryAcquireAsync("a").join();
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .isGreaterThanOrEqualTo(ofMillis(100L * turn));
      assertThat(decision.allowed()).isTrue();
      assertThat(decision.resetAfter()).isEqualTo(ofMillis(100L * (turn + 1)));
    }
    assertThat(instances.get(0).tryAcquire("a").retryAfter()).isEqualTo(ofMillis(100));
  }

  @Test
  void aCallerWhoseTurnIsBeyondMaxWaitIsRefusedUntilItIsNot() {
    RateLimiter limiter = bench.limiter("api", Limit.leakyBucket(1, ofSeconds(1), 9, ofSeconds(2)));
    for (int i = 0; i < 3; i++) {
      assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
    }
    assertNextTokenAfter(limiter, 1_000);
  }

  @Test
  void atMaxWaitersOnlyACallerWhoNeedNotWaitPasses() throws InterruptedException {
    RateLimiter limiter = paced(Limit.leakyBucket(1, ofMinutes(1), 9, ofHours(1)), Pacer::sleep);
    limiter.tryAcquire("alice");
    Thread waiter = new Thread(() -> limiter.tryAcquire("alice"));
    waiter.setDaemon(true);
    waiter.start();
    Await.until("it has its turn", () -> limiter.peek("alice").remaining() == 8);

    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    assertThat(limiter.peek("alice").remaining()).isEqualTo(8);
    assertThat(limiter.tryAcquire("bob").allowed()).isTrue();
    waiter.interrupt();
    waiter.join(100);
    assertThat(waiter.isAlive()).isTrue();
  }

  @Test
  void aCallerWhoWasInterruptedWaitsItsTurnAndIsStillInterrupted() {
    RateLimiter limiter = paced(Limit.leakyBucket(4, ofSeconds(1), 9, ofSeconds(1)), Pacer::sleep);
    limiter.tryAcquire("alice");
    Thread.currentThread().interrupt();

    // The store's clock stands still, so a slow machine can only make the wait longer.
    long start = System.nanoTime();
    boolean allowed = limiter.tryAcquire("alice").allowed();
    Duration waited = Duration.ofNanos(System.nanoTime() - start);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(waited).isGreaterThanOrEqualTo(ofMillis(250));
    assertThat(allowed).isTrue();
  }

  private void chargeLate(Limit limit, long cost) {
    PermitRequest request = new PermitRequest(LimitSpec.of("api", limit.rate), "alice", cost);
    bench.decider().decide(Action.CHARGE, List.of(request));
  }

  private LimitResult refund(LimitSpec spec, LimitResult receipt) {
    return bench
        .decider()
        .decide(Action.REFUND, List.of(new PermitRequest(spec, "alice", 1, receipt)))
        .get(0);
  }

  /** An instance on which one thread at a time may wait. */
  private RateLimiter paced(Limit limit, LongConsumer sleep) {
    return Bench.limiter(
        new Decider(bench.engine(), new Pacer(1, sleep), new Metrics(List.of()), bench::now),
        "api",
        limit);
  }

  private void assertNextTokenAfter(RateLimiter limiter, long millis) {
    assertThat(limiter.tryAcquire("alice").retryAfter()).isEqualTo(ofMillis(millis));
    bench.advance(ofMillis(millis - 1));
    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    bench.advance(ofMillis(1));
    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
  }
}
