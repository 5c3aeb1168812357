package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.engine.Pacer;
import dev.weir.internal.engine.Place;
import dev.weir.internal.engine.RedisEngine;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Leasing;
import dev.weir.internal.store.LimitOptions;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.store.connection.RedisAddress;
import dev.weir.internal.store.connection.RedissonFactory;
import dev.weir.internal.store.memory.MemoryStore;
import dev.weir.internal.store.redis.RedisStore;
import dev.weir.testkit.Await;
import dev.weir.testkit.HandSetClock;
import dev.weir.testkit.RedisServer;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Four servers go through an outage of many periods, on a clock that the test moves. */
class LongOutageTest {
  private static final long HOUR = ofHours(1).toMillis();
  private static final LimitSpec FIXED = spec(new Rate(Algorithm.FIXED_WINDOW, 400, HOUR));

  private final HandSetClock clock = new HandSetClock();
  @AutoClose private final RedisServer redis = RedisServer.start();
  private final List<RedisEngine> servers = IntStream.range(0, 4).mapToObj(this::server).toList();

  @AfterEach
  void stop() {
    servers.forEach(RedisEngine::close);
  }

  @Test
  void inLaterPeriodsTheServersTogetherAdmitTheLimitWhereverAKeyWasBefore() {
    List<LimitSpec> specs =
        List.of(
            FIXED,
            spec(new Rate(Algorithm.WEIGHTED_WINDOW, 400, HOUR)),
            spec(new Rate(Algorithm.SLIDING_WINDOW, 400, HOUR)),
            spec(Rate.tokenBucket(400, ofHours(1), 400)));
    for (LimitSpec spec : specs) {
      for (int i = 0; i < 200; i++) {
        ask(servers.get(i % 4), Action.ACQUIRE, spec, "spread");
        ask(servers.get(0), Action.ACQUIRE, spec, "single");
      }
    }
    stopRedis();

    for (int period = 0; period < 3; period++) {
      clock.advance(2 * HOUR);
      for (LimitSpec spec : specs) {
        assertThat(List.of("spread", "single", "unseen"))
            .allSatisfy(key -> assertThat(admitted(spec, key)).as(spec.id()).isEqualTo(400));
      }
    }
  }

  @Test
  void aBucketWhoseBurstCannotBeDividedStillRefillsOnlyOnce() {
    LimitSpec spec = spec(Rate.tokenBucket(10, ofSeconds(1), 1));
    stopRedis();

    int admitted = 0;
    for (int tick = 0; tick < 200; tick++) {
      admitted += admitted(spec, "alice");
      clock.advance(50);
    }

    assertThat(admitted).isEqualTo(100);
  }

  @Test
  void aQueueIsPacedAtAQuarterOfItsRateAndItsFirstCallerDoesNotWait() {
    LimitSpec spec = spec(Rate.leakyBucket(10, ofSeconds(1), 20, ofMinutes(1)));
    List<PermitRequest> request = List.of(new PermitRequest(spec, "alice", 1));
    stopRedis();

    List<Long> delays =
        IntStream.range(0, 3)
            .mapToObj(i -> servers.get(0).decide(Action.ACQUIRE, request).join())
            .map(results -> Pacer.delay(request, results))
            .toList();

    assertThat(delays).containsExactly(0L, 400L, 800L);
  }

  @Test
  void redisIsChargedOnlyWhatEachServerAdmittedInTheLastPeriod() {
    stopRedis();
    admitted(FIXED, "alice");
    clock.advance(HOUR);
    servers.forEach(
        server -> IntStream.range(0, 30).forEach(i -> ask(server, Action.ACQUIRE, FIXED, "alice")));

    redis.restart();
    for (RedisEngine server : servers) {
      Await.until("Redis decides", () -> !ask(server, Action.PEEK, FIXED, "other").degraded());
      server.catchUp().join();
    }

    assertThat(ask(servers.get(0), Action.PEEK, FIXED, "alice").used()).isEqualTo(120);
  }

  @Test
  void aKeyThatVisitedTheServersInTurnGetsWhatItHadLeft() {
    List<LimitSpec> specs = List.of(FIXED, spec(new Rate(Algorithm.SLIDING_WINDOW, 400, HOUR)));
    clock.advance(HOUR);
    for (RedisEngine server : servers) {
      for (LimitSpec spec : specs) {
        IntStream.range(0, 50).forEach(i -> ask(server, Action.ACQUIRE, spec, "alice"));
      }
    }
    clock.advance(1_000);
    servers.forEach(server -> server.refresh().join());
    stopRedis();

    assertThat(specs).allSatisfy(spec -> assertThat(admitted(spec, "alice")).isBetween(190, 210));
  }

  @ParameterizedTest
  @CsvSource({
    // The calls on each server, and then what the key gets in the outage from the first or from
    // all.
    "1 0 0 0, 1, 399",
    "3 0 0 0, 1, 397",
    "2 2 2 2, 4, 392",
    "1 1 1 397, 4, 0"
  })
  void aKeyThatAServerHasHardlySeenGetsItsRestAndNoMore(String calls, int asked, int rest) {
    LimitSpec spec = spec(new Rate(Algorithm.ROLLING_WINDOW, 400, HOUR));
    Iterator<RedisEngine> next = servers.iterator();
    for (String count : calls.split(" ")) {
      RedisEngine server = next.next();
      IntStream.range(0, Integer.parseInt(count))
          .forEach(i -> ask(server, Action.ACQUIRE, spec, "alice"));
    }
    clock.advance(1_000);
    servers.forEach(server -> server.refresh().join());
    stopRedis();

    assertThat(admitted(servers.subList(0, asked), spec, "alice")).isEqualTo(rest);
  }

  @Test
  void blocksThatOtherServersHaveReturnedAreLeftInAnOutage() {
    LimitSpec spec =
        spec(new Rate(Algorithm.ROLLING_WINDOW, 400, HOUR))
            .under(LimitOptions.DEFAULT.withLease(Leasing.AUTO));
    PermitRequest block = new PermitRequest(spec, "alice", 80);
    List<LimitResult> receipts =
        servers.stream()
            .map(server -> server.decide(Action.ACQUIRE, List.of(block)).join().get(0))
            .toList();
    for (int i = 0; i < servers.size(); i++) {
      servers
          .get(i)
          .decide(Action.REFUND, List.of(block.costing(30).withReceipt(receipts.get(i))))
          .join();
    }
    clock.advance(1_000);
    servers.forEach(server -> server.refresh().join());
    stopRedis();

    assertThat(admitted(spec, "alice")).isBetween(195, 205);
  }

  @Test
  void whatAKeySpentBeforeADeploymentIsNotHeldAgainstTheNewServers() {
    try (RedisEngine old = server(0)) {
      old.decide(Action.ACQUIRE, List.of(new PermitRequest(FIXED, "alice", 192))).join();
    }
    // Redis's clock is the real one, so its window is aged by hand.
    redis.call("PEXPIRE", redis.call("KEYS", "*:api:*").texts().get(0), HOUR / 2);
    IntStream.range(0, 8).forEach(i -> ask(servers.get(i % 4), Action.ACQUIRE, FIXED, "alice"));
    stopRedis();

    assertThat(admitted(FIXED, "alice")).isBetween(190, 210);
  }

  private RedisEngine server(int rank) {
    RedissonFactory source = new RedissonFactory(RedisAddress.parse(redis.url()));
    RedisStore store = new RedisStore(source, "weir", "", ofSeconds(30), InstantSource.system());
    RedisEngine engine = new RedisEngine(store, new MemoryStore(1_000, clock), clock);
    engine.divideAmong(limit -> new Place(4, rank));
    return engine;
  }

  private void stopRedis() {
    redis.process().kill();
    List<PermitRequest> probe = List.of(new PermitRequest(FIXED, "probe", 1));
    for (RedisEngine server : servers) {
      Await.until("the breaker opens", () -> server.decide(Action.PEEK, probe).isDone());
    }
  }

  private int admitted(LimitSpec spec, String key) {
    return admitted(servers, spec, key);
  }

  private static int admitted(List<RedisEngine> servers, LimitSpec spec, String key) {
    int admitted = 0;
    for (RedisEngine server : servers) {
      while (admitted < 10_000 && ask(server, Action.ACQUIRE, spec, key).allowed()) {
        admitted++;
      }
    }
    return admitted;
  }

  private static LimitResult ask(RedisEngine server, Action action, LimitSpec spec, String key) {
    return server.decide(action, List.of(new PermitRequest(spec, key, 1))).join().get(0);
  }

  private static LimitSpec spec(Rate rate) {
    return LimitSpec.of("api", rate);
  }
}
