package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A key has one budget, before an outage, during it and after it. */
class OneBudgetTest {
  private static final Limit TEN = Limit.fixedWindow(10, ofDays(1));
  private static final List<Limit> TEN_BY_EACH_ALGORITHM =
      List.of(
          TEN,
          Limit.weightedWindow(10, ofDays(366)),
          Limit.slidingWindow(10, ofDays(1)),
          Limit.tokenBucket(10, ofDays(1), 10));

  private RedisServer redis;
  private Weir weir;

  @BeforeEach
  void start(@TempDir Path snapshots) {
    redis = RedisServer.start("--dir", snapshots.toString());
    weir = connect();
  }

  @AfterEach
  void stop() {
    weir.close();
    redis.close();
  }

  @Test
  void aKeyGoesOnWhereRedisLeftOffAndRedisLearnsWhatItMissed() {
    List<RateLimiter> limiters =
        TEN_BY_EACH_ALGORITHM.stream().map(limit -> weir.limiter("api", limit)).toList();
    limiters.forEach(limiter -> limiter.tryAcquire("alice", 7));

    stopRedis();
    assertThat(limiters).allSatisfy(limiter -> assertThat(admitted(limiter, "alice")).isEqualTo(3));
    limiters.forEach(limiter -> limiter.tryAcquire("bob", 4));
    restartRedis();

    assertThat(limiters).allSatisfy(limiter -> assertThat(admitted(limiter, "alice")).isZero());
    try (Weir other = connect()) {
      for (Limit limit : TEN_BY_EACH_ALGORITHM) {
        RateLimiter there = other.limiter("api", limit);
        assertThat(there.peek("alice").remaining()).isZero();
        Await.until(
            "bob, who has not called again, is charged", () -> remaining(there, "bob") < 10);
        assertThat(remaining(there, "bob")).isEqualTo(6);
      }
    }
  }

  @Test
  void whatOtherInstancesHadSpentCountsAndEachTakesItsPartOfTheRest() {
    try (Weir other = connect()) {
      other.limiter("api", TEN).tryAcquire("alice", 5);
    }
    RateLimiter limiter = weir.limiter("api", TEN.instances(2));
    limiter.tryAcquire("alice");

    stopRedis();

    assertThat(admitted(limiter, "alice")).isEqualTo(2);
  }

  @Test
  void aResetOnAnotherInstanceIsFollowedToo() {
    for (Limit limit : TEN_BY_EACH_ALGORITHM) {
      weir.limiter("api", limit).tryAcquire("alice", 9);
    }
    redis.call("FLUSHALL");
    for (Limit limit : TEN_BY_EACH_ALGORITHM) {
      weir.limiter("api", limit).tryAcquire("alice", 2);
    }

    stopRedis();

    for (Limit limit : TEN_BY_EACH_ALGORITHM) {
      assertThat(admitted(weir.limiter("api", limit), "alice")).as("%s", limit).isEqualTo(8);
    }
  }

  @Test
  void whatHasLeftItsWindowDuringAnOutageIsNotCharged() {
    Limit brief = Limit.tokenBucket(1_000, ofSeconds(1), 10);
    RateLimiter limiter = weir.limiter("api", brief);
    stopRedis();
    for (int admitted = 0; admitted < 500; ) {
      admitted += admitted(limiter, "alice");
    }
    Await.until("the bucket is full again", () -> limiter.peek("alice").remaining() == 10);
    restartRedis();

    assertThat(limiter.tryAcquire("alice", 10).allowed()).isTrue();
  }

  @Test
  void callsInFlightKeepTheirSlotsIntoAnOutageAndOutOfIt() {
    RateLimiter limiter = weir.limiter("export", Limit.concurrency(2));
    Decision before = limiter.tryAcquire("alice");

    stopRedis();
    Decision during = limiter.tryAcquire("alice");
    assertThat(during.allowed()).isTrue();
    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    during.release();
    during = limiter.tryAcquire("alice");
    assertThat(during.allowed()).isTrue();
    restartRedis();

    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    before.release();
    try (Weir other = connect()) {
      RateLimiter there = other.limiter("export", Limit.concurrency(2));
      Await.until("a renewal has moved the slot to Redis", () -> remaining(there, "alice") == 1);
      during.release();
      Await.until("it is freed there", ofSeconds(5), () -> remaining(there, "alice") == 2);
    }
  }

  @Test
  void aSecondOutageKnowsOfSlotsThatWereTakenBetweenTheTwo() {
    RateLimiter limiter = weir.limiter("export", Limit.concurrency(10));
    stopRedis();
    List<Decision> calls = new ArrayList<>(List.of(limiter.tryAcquire("alice")));
    restartRedis();
    IntStream.range(0, 9).forEach(i -> calls.add(limiter.tryAcquire("alice")));

    stopRedis();

    assertThat(admitted(limiter, "alice")).isZero();
    assertThat(calls).allMatch(Decision::allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "CONFIG SET min-replicas-to-write 1, CONFIG SET min-replicas-to-write 0",
    "CONFIG SET maxmemory 1, CONFIG SET maxmemory 0",
    "REPLICAOF 127.0.0.1 FREE, REPLICAOF NO ONE"
  })
  void aRedisThatReadsButDoesNotWriteGivesNoSecondBudget(String fault, String repair) {
    RateLimiter limiter = weir.limiter("api", TEN);
    List<String> keys = IntStream.range(0, 200).mapToObj(i -> "key" + i).toList();
    keys.forEach(key -> limiter.tryAcquire(key, 7));

    redis.call((Object[]) fault.replace("FREE", String.valueOf(Ports.free())).split(" "));
    for (String key : keys) {
      int admitted = 0;
      for (int i = 0; i < 5; i++) {
        limiter.peek(key);
        admitted += limiter.tryAcquire(key).allowed() ? 1 : 0;
      }
      assertThat(admitted).isEqualTo(3);
    }
    redis.call((Object[]) repair.split(" "));

    try (Weir other = connect()) {
      RateLimiter there = other.limiter("api", TEN);
      Await.until(
          "Redis is charged",
          ofSeconds(20),
          () -> keys.stream().allMatch(key -> remaining(there, key) == 0));
    }
  }

  @Test
  void whatIsRefundedDuringAnOutageOrAfterItIsNotOwed(@TempDir Path folder) throws IOException {
    RateLimiter login = load(folder, "rate: 50/h, count: 401, algorithm: sliding-window");
    IntStream.range(0, 20).forEach(i -> login.tryAcquire("ann").complete(401, null));
    stopRedis();
    login.tryAcquire("ann").complete(401, null);
    Crowd.run(
        8,
        thread ->
            IntStream.range(0, 400).forEach(i -> login.tryAcquire("ann").complete(200, null)));
    List<Decision> slow = Stream.generate(() -> login.tryAcquire("ann")).limit(10).toList();
    restartRedis();
    assertThat(remaining(login, "ann")).isEqualTo(19);

    slow.forEach(each -> each.complete(200, null));

    try (Weir other = Weir.load(folder.resolve("weir.yaml"))) {
      assertThat(remaining(other.limiter("login"), "ann")).isEqualTo(29);
    }
  }

  @Test
  void aBanThatBeganInAnOutageOutlastsIt(@TempDir Path folder) throws IOException {
    RateLimiter login = load(folder, "rate: 3/min, algorithm: fixed-window, ban: 1h");
    stopRedis();
    assertThat(admitted(login, "ann")).isEqualTo(3);
    restartRedis();

    try (Weir other = Weir.load(folder.resolve("weir.yaml"))) {
      RateLimiter there = other.limiter("login");
      Await.until("others know of it", () -> there.peek("ann").retryAfter().toMinutes() > 50);
    }
  }

  @Test
  void aLateChargeEndsWhenItWouldHaveWithoutTheOutage() {
    List<RateLimiter> limiters =
        Stream.of(TEN, Limit.slidingWindow(10, ofDays(1)))
            .map(limit -> weir.limiter("api", limit))
            .toList();
    Duration twoSecondsOn = ofDays(1).minusSeconds(2);
    stopRedis();
    limiters.forEach(limiter -> limiter.tryAcquire("alice", 10));
    Await.until(
        "time passes",
        () -> limiters.get(1).peek("alice").retryAfter().compareTo(twoSecondsOn) < 0);
    restartRedis();

    for (RateLimiter limiter : limiters) {
      Await.until("Redis is charged", () -> !limiter.peek("alice").degraded());
      assertThat(limiter.peek("alice").retryAfter())
          .isBetween(ofHours(23), twoSecondsOn.plusSeconds(1));
    }
  }

  @Test
  void aSpentKeyStaysSpentAfterClosing() {
    RateLimiter limiter = weir.limiter("api", TEN);
    limiter.tryAcquire("alice", 10);

    weir.close();

    assertThat(admitted(limiter, "alice")).isZero();
  }

  /** Stops it with its data kept, and waits until Weir has noticed. */
  private void stopRedis() {
    redis.call("SAVE");
    redis.process().kill();
    RateLimiter probe = weir.limiter("probe", TEN);
    Await.until("the breaker opens", () -> probe.tryAcquireAsync("probe").isDone());
  }

  private void restartRedis() {
    redis.restart();
    Await.until("Redis decides", () -> !weir.limiter("probe", TEN).peek("other").degraded());
  }

  /** Replaces the Weir by one whose file has the limit {@code login}. */
  private RateLimiter load(Path folder, String settings) throws IOException {
    String rules = "store: {redis: '%s', timeout: 30s}\nlimits: {login: {http: /login, %s}}";
    weir.close();
    weir =
        Weir.load(
            Files.writeString(folder.resolve("weir.yaml"), rules.formatted(redis.url(), settings)));
    return weir.limiter("login");
  }

  private Weir connect() {
    return Weir.builder().redis(redis.url()).timeout(ofSeconds(30)).build();
  }

  private static long remaining(RateLimiter limiter, String key) {
    return limiter.peek(key).remaining();
  }

  private static int admitted(RateLimiter limiter, String key) {
    return Site.admitted(() -> limiter.tryAcquire(key));
  }
}
