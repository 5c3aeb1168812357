package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.testkit.Await;
import dev.weir.testkit.FaultyProxy;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stocks, counters and sequences when Redis is away, forgetful or tampered with. */
class QuantitiesInRedisTest {
  @AutoClose private static RedisServer redis;
  @AutoClose private static Weir weir;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    weir = connect(redis.url());
  }

  @BeforeEach
  void empty() {
    redis.call("FLUSHALL");
  }

  @Test
  void withoutRedisNothingHappensAndTheExceptionSaysSo() {
    try (Weir away = connect("redis://127.0.0.1:" + Ports.free())) {
      assertUnavailable(catchThrowable(() -> away.stock("s").tryTake("a", 1, "x")), false);
      assertUnavailable(catchThrowable(() -> away.counter("c").add("a", 1)), false);
      assertUnavailable(catchThrowable(() -> away.sequence("q").next()), false);
    }
  }

  @Test
  void aTakeAndADrainCanBeRepeatedAfterALostReply() {
    weir.stock("s").initialize("a", 5);
    weir.counter("c").add("a", 7);
    loseReply(cut -> cut.stock("s").tryTake("a", 2, "x"));
    assertThat(weir.stock("s").remaining("a")).isEqualTo(3);
    assertThat(weir.stock("s").tryTake("a", 2, "x")).isTrue();
    assertThat(weir.stock("s").remaining("a")).isEqualTo(3);
    loseReply(cut -> cut.counter("c").drain("a", "x"));
    assertThat(weir.counter("c").add("a", 1)).isEqualTo(1);
    assertThat(weir.counter("c").drain("a", "x")).isEqualTo(7);
    assertThat(weir.counter("c").get("a")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"text", "1.5", "007", "-0", "9223372036854775808", "-9223372036854775809"})
  void aForeignValueIsAnErrorAndIsLeftAlone(String value) {
    Sequence sequence = weir.sequence("q" + value).segmentSize(1);
    weir.stock("s").initialize("a", 5);
    weir.counter("c").add("a", 1);
    sequence.next();
    keys().forEach(key -> redis.call("SET", key, value));
    weir.stock("s").initialize("b", 5);
    List<Runnable> uses =
        List.of(
            () -> weir.stock("s").remaining("a"),
            () -> weir.stock("s").tryTake(Map.of("a", 1L, "b", 1L), "x"),
            () -> weir.counter("c").add("a", 1),
            () -> weir.counter("c").drain("a", "x"),
            sequence::next);
    for (Runnable use : uses) {
      assertThatThrownBy(use::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("did not write");
    }
    assertThat(keys())
        .map(key -> redis.call("GET", key).text())
        .containsExactlyInAnyOrder(value, value, value, "5");
  }

  @Test
  void onlyTheIdsOfTakesAndDrainsExpireUnasked() {
    weir.stock("s").initialize("a", 5);
    weir.stock("s").tryTake("a", 1, "x");
    weir.counter("c").drain("a", "x");
    weir.counter("c").addOnce("a", "alice");
    weir.sequence("q").segmentSize(1).next();
    assertThat(keys())
        .hasSize(6)
        .allSatisfy(
            key -> {
              long ttl = redis.call("TTL", key).number();
              if (key.contains(":take:") || key.contains(":drain:")) {
                assertThat(ttl).isBetween(86_000L, 86_400L);
              } else {
                assertThat(ttl).isEqualTo(-1);
              }
            });
  }

  @Test
  void aBufferIsFlushedOnATimerAndAtClose() {
    try (Weir other = connect(redis.url())) {
      other.counter("slow").buffered(ofDays(1)).add("a", 3);
      other.counter("quick").buffered(ofMillis(20)).add("a", 2);
      Await.until("the timer flushes", () -> weir.counter("quick").get("a") == 2);
      assertThat(weir.counter("slow").get("a")).isZero();
    }
    assertThat(weir.counter("slow").get("a")).isEqualTo(3);
  }

  @Test
  void aReadIsCachedOnlyOnRequest() {
    Counter cached = weir.counter("cached").cachingReads(ofDays(1));
    assertThat(cached.get("a")).isZero();
    cached.add("a", 1);
    assertThat(cached.get("a")).isZero();
    assertThat(weir.counter("cached").get("a")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void aRedisThatHasGoneBackIsAnErrorUntilTheFloorIsRaised(int size) {
    Sequence sequence = weir.sequence("back" + size).segmentSize(size);
    Set<Long> ids = ConcurrentHashMap.newKeySet();
    ids.add(sequence.next());
    // Calls keep their order, so the segment that is fetched ahead has been taken after this one.
    weir.counter("c").get("a");
    redis.call("FLUSHALL");
    assertThatThrownBy(
            () ->
                LongStream.range(0, 30).forEach(i -> assertThat(ids.add(sequence.next())).isTrue()))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("lost writes");
    sequence.raiseFloor(100);
    assertThat(sequence.next()).isEqualTo(101);
  }

  private static void loseReply(Consumer<Weir> use) {
    try (FaultyProxy proxy = new FaultyProxy(redis);
        Weir cut = connect(proxy.url())) {
      cut.counter("warm").get("a");
      Thread fault = new Thread(() -> proxy.lose(FaultyProxy.Fault.CUT));
      fault.start();
      Await.until("the proxy is armed", () -> fault.getState() == Thread.State.TIMED_WAITING);
      assertUnavailable(catchThrowable(() -> use.accept(cut)), true);
    }
  }

  private static void assertUnavailable(Throwable failure, boolean mayHaveHappened) {
    assertThat(failure)
        .isInstanceOfSatisfying(
            StoreUnavailableException.class,
            away -> assertThat(away.mayHaveHappened()).isEqualTo(mayHaveHappened));
  }

  private static List<String> keys() {
    return redis.call("KEYS", "*").texts();
  }

  private static Weir connect(String url) {
    return Weir.builder().redis(url).timeout(ofMillis(5_000)).build();
  }
}
