package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.FaultyProxy;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults of a single Redis, each held to the invariants of {@link Traffic}. */
@Tag("soak")
class FaultsUnderLoadTest {
  private static final Duration TIMEOUT = ofMillis(250);

  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void aKilledRedisIsFoundAgainAfterItsRestart() {
    try (Weir weir = connect(redis.url());
        Traffic traffic = new Traffic(weir, TIMEOUT)) {
      for (int round = 0; round < Traffic.ROUNDS; round++) {
        redis.process().kill();
        traffic.awaitOutage();
        redis.restart();
        traffic.awaitRedis();
      }
      traffic.verifyAfterDataLoss(List.of(redis));
    }
  }

  @Test
  void aStalledRedisChargesNothingTwiceWhenItWakes() {
    withstand(
        redis.url(),
        traffic -> {
          redis.process().signal("STOP");
          traffic.awaitOutage();
          redis.process().signal("CONT");
        });
  }

  @ParameterizedTest
  @EnumSource(FaultyProxy.Fault.class)
  void aLostReplyIsNeitherAskedForAgainNorTakenForAnother(FaultyProxy.Fault fault) {
    try (FaultyProxy proxy = new FaultyProxy(redis)) {
      withstand(
          proxy.url(),
          traffic -> {
            long before = traffic.degraded();
            // Nobody misses the reply to a lease's early fetch, so another is lost after it.
            Await.until(
                "the callers of a lost reply give up",
                () -> {
                  proxy.lose(fault);
                  traffic.awaitRedis();
                  return traffic.degraded() > before;
                });
          });
    }
  }

  @Test
  void aFlushedScriptDegradesNoDecision() {
    Duration patient = ofMinutes(1);
    try (Weir weir = Weir.builder().redis(redis.url()).timeout(patient).build();
        Traffic traffic = new Traffic(weir, patient)) {
      for (int round = 0; round < 5 * Traffic.ROUNDS; round++) {
        redis.call("SCRIPT", "FLUSH");
        traffic.awaitRedis();
      }
      traffic.verify(List.of(redis));
      assertThat(traffic.degraded()).isZero();
    }
  }

  @Test
  void aJvmKilledMidRequestLeavesEveryDecisionWholeAndEveryKeyExpiring() {
    for (int round = 0; round < Traffic.ROUNDS; round++) {
      redis.call("FLUSHALL");
      try (Child jvm = Child.java(List.of("-XX:TieredStopAtLevel=1"), Doomed.class, redis.url())) {
        jvm.await("it is under way", () -> redis.call("DBSIZE").number() > 1_000);
      }
      assertThat(redis.call("DBSIZE").number() % Counting.values().length).isZero();
      Traffic.assertEveryKeyExpires(redis);
    }
  }

  /** Charges ever new keys, each under every algorithm, until it is killed. */
  static final class Doomed {
    public static void main(String[] arguments) {
      Limit[] limits =
          Stream.of(Counting.values()).map(each -> each.limit(5, ofDays(1))).toArray(Limit[]::new);
      RateLimiter limiter = Uncounted.weir(connect(arguments[0])).limiter("api", limits);
      Crowd.run(
          8,
          thread -> {
            for (int i = 0; i < 100_000; i++) {
              limiter.tryAcquire(thread + ":" + i);
            }
          });
    }
  }

  private void withstand(String url, Consumer<Traffic> fault) {
    try (Weir weir = connect(url);
        Traffic traffic = new Traffic(weir, TIMEOUT)) {
      for (int round = 0; round < Traffic.ROUNDS; round++) {
        fault.accept(traffic);
        traffic.awaitRedis();
      }
      traffic.verify(List.of(redis));
    }
  }

  private static Weir connect(String url) {
    return Weir.builder().redis(url).timeout(TIMEOUT).build();
  }
}
