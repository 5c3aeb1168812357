package dev.weir.samples.release;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.release.Server.Answer;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The last release and this build run side by side on one Redis, and each reads the other. */
class RollingUpgradeIT {
  /** It is about noon here, so no day ends during a test. */
  private static final String ZONE =
      "Etc/GMT%+d".formatted(LocalTime.now(ZoneOffset.UTC).getHour() - 12);

  private static final Duration EXPIRE_AFTER = Duration.ofSeconds(9);

  // The periods are so long that no permit comes back during a test. A limit that both builds share
  // names its algorithm, since their defaults may differ.
  private static final String RULES =
      """
      store: {redis: "%s", timeout: 1m, refusal-cache: false, secret: sésame}
      limits:
        fixed: {rate: 100/300d, algorithm: fixed-window}
        weighted: {rate: 100/300d, algorithm: weighted-window}
        sliding: {rate: 100/300d, algorithm: sliding-window}
        tokens: {rate: 100/300d, algorithm: token-bucket}
        daily: {rate: 100/day, algorithm: fixed-window, time-zone: "%2$s"}
        monthly: {rate: 100/month, algorithm: fixed-window, time-zone: "%2$s"}
        slots: {max: 100, algorithm: concurrency, expire-after: 1h}
        renewed: {max: 40, algorithm: concurrency, expire-after: %3$ds}
        queue: {rate: 1/h, algorithm: leaky-bucket, burst: 10, max-wait: 1s}
        leased: {rate: 100/300d, algorithm: fixed-window, lease: 10}
        login: {rate: 3/h, algorithm: sliding-window, ban: 5h}
        billed: {rate: 1/month, algorithm: fixed-window, time-zone: "%2$s", plan: provider}
        plain: {rate: 30/300d}
        plain-monthly: {rate: 30/month, time-zone: "%2$s"}
      """;
  private static final List<String> LIMITS_OF_100 =
      List.of("fixed", "weighted", "sliding", "tokens", "daily", "monthly", "slots");

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private static Server released;
  @AutoClose private static Server current;
  private static Path rules;
  private static int tests;

  private String key;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    String text = RULES.formatted(REDIS.url(), ZONE, EXPIRE_AFTER.toSeconds());
    rules = Files.writeString(folder.resolve("weir.yaml"), text);
    released = Server.released(rules);
    current = Server.current(rules);
  }

  @BeforeEach
  void chooseAFreshKey() {
    key = "Zoë-日本-" + ++tests;
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("everyLimitBothWays")
  void eachGoesOnFromWhatTheOtherSpent(String limit, Server first, Server second) {
    assertAllowed(first.tryAcquire(limit, key, 30), 70);
    assertAllowed(first.tryAcquire(limit, key, 1), 69);
    assertAllowed(second.tryAcquire(limit, key, 40), 29);
    assertThat(first.tryAcquire(limit, key, 30).allowed()).isFalse();
    assertAllowed(first.tryAcquire(limit, key, 29), 0);

    Answer refusal = second.tryAcquire(limit, key, 1);
    assertThat(refusal.allowed()).isFalse();
    assertThat(refusal.retryAfter())
        .isCloseTo(first.tryAcquire(limit, key, 1).retryAfter(), ofMinutes(1));

    second.call("limiter", limit, "reset", key);
    assertThat(first.remaining(limit, key)).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "plain-monthly"})
  void whatTheReleaseCountedUnderItsDefaultAlgorithmCarriesOver(String limit) {
    assertAllowed(released.tryAcquire(limit, key, 21), 9);
    assertAllowed(released.tryAcquire(limit, key, 1), 8);

    assertThat(current.remaining(limit, key)).isEqualTo(8);
    assertThat(current.tryAcquire(limit, key, 9).allowed()).isFalse();
    for (int left = 7; left >= 0; left--) {
      assertAllowed(current.tryAcquire(limit, key, 1), left);
    }
    assertThat(current.tryAcquire(limit, key, 1).allowed()).isFalse();
  }

  @Test
  void aResetAlsoForgetsWhatTheReleaseCountedUnderItsDefaultAlgorithm() {
    assertAllowed(released.tryAcquire("plain", key, 22), 8);

    current.call("limiter", "plain", "reset", key);

    assertAllowed(current.tryAcquire("plain", key, 30), 0);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("bothWays")
  void aBillingPeriodThatOneBeganKeepsItsEndOnTheOther(Server first, Server second) {
    first.call("limiter", "billed", "renewOn", key, 11);
    second.call("limiter", "billed", "renewOn", key, 19);
    assertAllowed(first.tryAcquire("billed", key, 100), 0);
    Duration untilRenewal = first.peek("billed", key).retryAfter();

    assertRefusedFor(second.tryAcquire("billed", key, 1), untilRenewal);
  }

  @Test
  void anOverrideThatEitherCommandLineStoredAppliesOnBoth() {
    for (Path build : List.of(Builds.released(), Builds.CURRENT)) {
      String customer = UUID.randomUUID().toString();
      Path cli = build.resolve(Builds.CLI);
      Java.run("-jar", cli, "override", rules, "fixed", customer, "--rate=7/300d", "--for=1h");

      for (Server server : List.of(released, current)) {
        Await.until(server + " applies it", () -> server.remaining("fixed", customer) == 7);
      }
    }
  }

  @ParameterizedTest
  @FieldSource("LIMITS_OF_100")
  void inARaceTheyAdmitExactlyTheLimit(String limit) {
    assertThat(race(limit, 80)).isEqualTo(100);
  }

  @Test
  void theyHandOutEveryLeasedPermitOnce() {
    AtomicLong admitted = new AtomicLong();

    Await.until("the limit is spent", () -> admitted.addAndGet(race("leased", 20)) >= 100);

    assertThat(admitted.get() + race("leased", 20)).isEqualTo(100);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("bothWays")
  void oneWaitsBehindTheOthersQueue(Server first, Server second) {
    assertThat(first.tryAcquire("queue", key, 3).allowed()).isTrue();

    assertRefusedFor(second.tryAcquire("queue", key, 1), ofHours(3));
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("bothWays")
  void oneKeepsAndLiftsTheOthersBan(Server first, Server second) {
    assertAllowed(first.tryAcquire("login", key, 3), 0);
    assertRefusedFor(first.tryAcquire("login", key, 1), ofHours(5));

    // A peek starts no ban of its own.
    assertRefusedFor(second.peek("login", key), ofHours(5));
    second.call("limiter", "login", "reset", key);
    assertAllowed(first.tryAcquire("login", key, 1), 2);
  }

  @Test
  void slotsStayExactWhileBothRenewAndReleaseThem() {
    List<Server> servers = List.of(released, current);
    List<Integer> costs = List.of(1, 1, 7, 1, 1, 1, 2, 1, 1, 1);
    for (int cost : costs) {
      servers.forEach(each -> assertThat(each.tryAcquire("renewed", key, cost).allowed()).isTrue());
    }

    // Redis's clock ends a slot that is not renewed, and no public call can set that clock.
    long end = System.nanoTime() + EXPIRE_AFTER.plusSeconds(2).toNanos();
    while (System.nanoTime() - end < 0) {
      takeAndReleaseTheLastSix(released, current);
      takeAndReleaseTheLastSix(current, released);
    }

    long free = 6;
    for (int cost : costs) {
      for (Server server : servers) {
        server.call("limiter", "renewed", "releaseOldest", key);
        free += cost;
        assertFree(free);
      }
    }
  }

  @Test
  void onlyTheSlotsOfServersThatDiedExpire() {
    try (Server oldOne = Server.released(rules);
        Server newOne = Server.current(rules)) {
      // A server that is still starting would compete with the renewals of the others.
      List.of(oldOne, newOne).forEach(each -> each.remaining("renewed", key));
      assertAllowed(released.tryAcquire("renewed", key, 1), 39);
      assertAllowed(newOne.tryAcquire("renewed", key, 2), 37);
      assertAllowed(current.tryAcquire("renewed", key, 4), 33);
      assertAllowed(oldOne.tryAcquire("renewed", key, 8), 25);
      oldOne.kill();
      newOne.kill();
    }

    Await.until("the slots expire", () -> released.remaining("renewed", key) >= 35);
    assertFree(35);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("bothWays")
  void aStockAndItsTakesAreShared(Server first, Server second) {
    assertThat(first.call("stock sale initialize", key, 100)).isEqualTo("true");
    assertThat(first.call("stock sale tryTake", key, 3, "kept")).isEqualTo("true");
    assertThat(first.call("stock sale tryTake", key, 5, "returned")).isEqualTo("true");
    assertThat(first.call("stock sale giveBack", key, "returned")).isEqualTo("true");

    assertThat(second.call("stock sale initialize", key, 7)).isEqualTo("false");
    assertThat(second.call("stock sale tryTake", key, 3, "kept")).isEqualTo("true");
    assertThat(second.call("stock sale giveBack", key, "returned")).isEqualTo("false");
    assertThat(second.call("stock sale add", key, 10)).isEqualTo("107");
    assertThat(second.call("stock sale giveBack", key, "kept")).isEqualTo("true");
    assertThat(first.call("stock sale remaining", key)).isEqualTo("110");
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("bothWays")
  void aCounterAndItsMembersAreShared(Server first, Server second) {
    assertThat(first.call("counter likes addOnce", key, "alice")).isEqualTo("true");
    assertThat(first.call("counter likes addOnce", key, "bob")).isEqualTo("true");

    assertThat(second.call("counter likes addOnce", key, "alice")).isEqualTo("false");
    assertThat(second.call("counter likes remove", key, "bob")).isEqualTo("true");
    assertThat(second.call("counter likes add", key, 1L << 53)).isEqualTo("9007199254740993");
    assertThat(first.call("counter likes get", key)).isEqualTo("9007199254740993");
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("bothWays")
  void shardsAndTheirDrainsAreShared(Server first, Server second) {
    for (int i = 0; i < 20; i++) {
      first.send("sharded usage add", key, 3);
    }
    first.result();

    assertThat(second.call("sharded usage drain", key, "invoice")).isEqualTo("60");
    second.call("sharded usage add", key, 5);
    assertThat(first.call("sharded usage drain", key, "invoice")).isEqualTo("60");
    assertThat(first.call("sharded usage get", key)).isEqualTo("5");
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("bothWays")
  void aSequenceGoesOnAfterTheOthersLastId(Server first, Server second) {
    for (String kind : List.of("sequence", "daily")) {
      long last = Long.parseLong(first.call(kind, key, "next", ZONE));

      assertThat(second.call(kind, key, "next", ZONE)).isEqualTo(Long.toString(last + 1));
      assertThat(first.call(kind, key, "next", ZONE)).isEqualTo(Long.toString(last + 2));
    }
  }

  static Stream<Arguments> bothWays() {
    return Stream.of(Arguments.of(released, current), Arguments.of(current, released));
  }

  static Stream<Arguments> everyLimitBothWays() {
    return LIMITS_OF_100.stream()
        .flatMap(limit -> bothWays().map(way -> Arguments.of(limit, way.get()[0], way.get()[1])));
  }

  /** Both make this many calls at once. Gives how many were admitted in all. */
  private long race(String limit, int calls) {
    released.send("limiter", limit, "race", key, calls);
    current.send("limiter", limit, "race", key, calls);
    return Long.parseLong(released.result()) + Long.parseLong(current.result());
  }

  private void takeAndReleaseTheLastSix(Server taker, Server other) {
    assertAllowed(taker.tryAcquire("renewed", key, 6), 0);
    assertThat(other.tryAcquire("renewed", key, 1).allowed()).isFalse();
    taker.call("limiter", "renewed", "releaseNewest", key);
    assertFree(6);
  }

  private void assertFree(long slots) {
    assertThat(released.remaining("renewed", key)).as("free for the release").isEqualTo(slots);
    assertThat(current.remaining("renewed", key)).as("free for this build").isEqualTo(slots);
  }

  private static void assertAllowed(Answer answer, long remaining) {
    assertThat(answer).isEqualTo(new Answer(true, remaining, Duration.ZERO));
  }

  private static void assertRefusedFor(Answer answer, Duration wait) {
    assertThat(answer.allowed()).isFalse();
    assertThat(answer.retryAfter()).isCloseTo(wait, ofMinutes(1));
  }
}
