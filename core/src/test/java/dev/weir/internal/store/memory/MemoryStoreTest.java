package dev.weir.internal.store.memory;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.HandSetClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryStoreTest {
  private static final LimitSpec API = spec("api", 2);
  private static final LimitSpec LOGIN = spec("login", 2);

  private final HandSetClock clock = new HandSetClock();
  private final MemoryStore store = new MemoryStore(100, clock);

  @Test
  void aFollowedLogWithANewerEntryLastsUntilThatOneHasGone() {
    HandSetClock time = new HandSetClock();
    MemoryStore follower = new MemoryStore(10, time);
    LimitSpec five = LimitSpec.of("api", new Rate(Algorithm.SLIDING_WINDOW, 5, 6_000));
    follower.follow(five, "alice", 1, 6_000, (known, own, now) -> 5);
    time.advance(4_500);
    follower.follow(five, "alice", 0, 6_000, (known, own, now) -> 5);

    time.advance(5_999);
    assertThat(follower.used(five, "alice")).isEqualTo(5);
    time.advance(1);
    assertThat(follower.used(five, "alice")).isZero();
  }

  @Test
  void aFloodOfKeysStaysWithinTheBoundAndIsServed() {
    for (int i = 0; i < 10_000; i++) {
      assertThat(store.acquire(API, "key" + i, 1).allowed()).isTrue();
    }
    assertThat(store.size()).isEqualTo(100);
  }

  static Stream<Rate> quotasOfTwo() {
    Duration second = Duration.ofSeconds(1);
    return Stream.of(
        Rate.of(Algorithm.FIXED_WINDOW, 2, second),
        Rate.of(Algorithm.WEIGHTED_WINDOW, 2, second),
        Rate.of(Algorithm.SLIDING_WINDOW, 2, second),
        Rate.tokenBucket(2, second, 2),
        Rate.leakyBucket(2, second, 1, second),
        Rate.concurrency(2, second));
  }

  @ParameterizedTest
  @MethodSource("quotasOfTwo")
  void aSweepDropsTheIdleKeysAlone(Rate rate) {
    LimitSpec spec = LimitSpec.of("api", rate);
    clock.advance(store.acquire(spec, "idle", 1).resetMillis());
    LimitResult busy = store.acquire(spec, "busy", 1);
    store.sweep();
    assertThat(store.size()).isOne();
    assertThat(store.acquire(spec, "busy", 2).allowed()).isFalse();
    clock.advance(busy.resetMillis());
    store.sweep();
    assertThat(store.size()).isZero();
    assertThat(store.acquire(spec, "busy", 2).allowed()).isTrue();
  }

  @Test
  void aSweepDoesNotRefillABucketAtTheRateOfAnotherKeysPlan() {
    store.acquire(bucket(100_000), "early pro", 1);
    store.acquire(bucket(10), "free", 10);
    store.acquire(bucket(100_000), "pro", 1);
    clock.advance(18_000);
    store.sweep();
    assertThat(store.size()).isOne();
    assertThat(store.acquire(bucket(10), "free", 1).allowed()).isFalse();
  }

  @Test
  void evictionJudgesABucketByItsOwnPlan() {
    store.acquire(bucket(100_000), "early pro", 1);
    store.acquire(bucket(10), "free", 10);
    clock.advance(18_000);
    flood(bucket(100_000));
    assertThat(store.acquire(bucket(10), "free", 1).allowed()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void logsThatGrowMakeRoomUnderABoundOnBytesAndGiveItBack(boolean withAnotherLimit) {
    MemoryStore small = new MemoryStore(1_000, 20_000, clock);
    LimitSpec log = LimitSpec.of("log", new Rate(Algorithm.SLIDING_WINDOW, 1_000, 60_000));
    small.acquire(LOGIN, "alice", 1);
    for (int i = 0; i < 100; i++) {
      clock.advance(1);
      for (int key = 0; key < 40; key++) {
        String name = "key" + key;
        small.decide(
            Action.ACQUIRE,
            withAnotherLimit ? requests(name, log, bucket(999)) : requests(name, log));
      }
    }
    long entries =
        IntStream.range(0, 40).mapToLong(key -> 1_000 - remaining(small, log, "key" + key)).sum();
    assertThat(16 * entries).as("bytes of the logs").isBetween(2_000L, 20_000L);
    assertThat(remaining(small, LOGIN, "alice")).isOne();

    clock.advance(Duration.ofHours(1).toMillis());
    small.sweep();
    IntStream.range(0, 1_000).forEach(key -> small.acquire(API, "key" + key, 1));
    assertThat(small.size()).isEqualTo(100);
  }

  @Test
  void aBoundOnKeysAloneKeepsThatManyLogsOfAnySize() {
    LimitSpec log = LimitSpec.of("log", new Rate(Algorithm.SLIDING_WINDOW, 100, 60_000));
    for (int i = 0; i < 100; i++) {
      clock.advance(1);
      IntStream.range(0, 100).forEach(key -> store.acquire(log, "key" + key, 1));
    }
    assertThat(IntStream.range(0, 100)).allMatch(key -> remaining(store, log, "key" + key) == 0);
  }

  @Test
  void aPeekTracksNoKey() {
    store.decide(Action.PEEK, requests("alice", API));
    assertThat(store.size()).isZero();
  }

  @Test
  void aRefusedKeyOutlastsAFlood() {
    refuse("mallory");
    flood(API);
    assertThat(store.acquire(API, "mallory", 1).allowed()).isFalse();
  }

  @Test
  void aFloodOnOneLimitLeavesAnotherItsKeys() {
    store.acquire(LOGIN, "alice", 1);
    flood(API);
    assertThat(store.acquire(LOGIN, "alice", 1).remaining()).isZero();
  }

  @Test
  void newKeysShareOneBudgetWhileAllOthersAreRefused() {
    IntStream.range(0, 100).forEach(i -> refuse("key" + i));
    assertThat(Stream.of("a", "b", "c").map(key -> store.acquire(API, key, 1).allowed()))
        .containsExactly(true, true, false);
    assertThat(store.size()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 7, 101})
  void aDecisionInAFullStoreDoesNotEvictItsOwnKeys(int maxKeys) {
    MemoryStore full = new MemoryStore(maxKeys, clock);
    assertTimeoutPreemptively(
        ofSeconds(20),
        () -> {
          for (int i = 0; i < 500; i++) {
            full.decide(Action.ACQUIRE, requests("key" + i, API, LOGIN));
          }
        });
    assertThat(full.size()).isEqualTo(maxKeys);
  }

  @Test
  void limitsClaimedInOppositeOrdersNeitherDeadlockNorDriftApart() {
    LimitSpec small = spec("small", 20_000);
    LimitSpec large = spec("large", 30_000);
    LongAdder admitted = new LongAdder();
    Crowd.run(
        8,
        thread -> {
          List<PermitRequest> requests =
              thread % 2 == 0 ? requests("key", small, large) : requests("key", large, small);
          for (int i = 0; i < 5_000; i++) {
            admitted.add(
                LimitResult.tightest(store.decide(Action.ACQUIRE, requests)).allowed() ? 1 : 0);
          }
        });
    assertThat(admitted.sum()).isEqualTo(20_000);
    assertThat(store.acquire(large, "key", 1).remaining()).isEqualTo(9_999);
  }

  @Test
  void aSweepBesideFirstRequestsLosesNoCharge() {
    MemoryStore roomy = new MemoryStore(100_000, clock);
    LongAdder admitted = new LongAdder();
    Crowd.run(
        6,
        thread -> {
          for (int i = 0; i < 2_000; i++) {
            List<PermitRequest> requests = requests("key" + i, API, LOGIN);
            if (thread == 0) {
              roomy.sweep();
            } else if (LimitResult.tightest(roomy.decide(Action.ACQUIRE, requests)).allowed()) {
              admitted.increment();
            }
          }
        });
    assertThat(admitted.sum()).isEqualTo(2 * 2_000);
  }

  private void refuse(String key) {
    store.acquire(API, key, 1);
    assertThat(store.acquire(API, key, 2).allowed()).isFalse();
    store.acquire(API, key, 1);
  }

  private void flood(LimitSpec spec) {
    IntStream.range(0, 10_000).forEach(i -> store.acquire(spec, "flood" + i, 2));
  }

  private static long remaining(MemoryStore store, LimitSpec spec, String key) {
    return store.decide(Action.PEEK, requests(key, spec)).get(0).remaining();
  }

  private static LimitSpec bucket(long perHour) {
    return LimitSpec.of("plans", Rate.tokenBucket(perHour, Duration.ofHours(1), perHour));
  }

  private static LimitSpec spec(String name, long permits) {
    return LimitSpec.of(name, new Rate(Algorithm.FIXED_WINDOW, permits, 60_000));
  }

  private static List<PermitRequest> requests(String key, LimitSpec... specs) {
    return Stream.of(specs).map(spec -> new PermitRequest(spec, key, 1)).toList();
  }
}
