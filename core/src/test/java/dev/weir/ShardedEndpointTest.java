package dev.weir;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.engine.Decider;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.testkit.Await;
import dev.weir.testkit.FaultyProxy;
import dev.weir.testkit.RedisCluster;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.Twemproxy;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several servers behind one address. */
class ShardedEndpointTest {
  @AutoClose private static final Twemproxy TWEMPROXY = Twemproxy.start(2, Twemproxy.HASH_TAGS);
  @AutoClose private static final RedisCluster ONE_NODE = RedisCluster.start(1);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void limitsAreExactThroughTwemproxy(boolean borrowed) {
    try (Connected connected = new Connected(TWEMPROXY.url(), borrowed, Weir.builder())) {
      assertExact(connected.weir);
      assertOneLimitSpansAllSubjects(connected.weir);
    }
    assertThat(TWEMPROXY.servers()).allMatch(server -> server.call("DBSIZE").number() > 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void limitsAreExactWhereCrossSlotIsAnswered(boolean borrowed) {
    try (FaultyProxy endpoint = new FaultyProxy(ONE_NODE.nodes().get(0)).hideCluster();
        Connected connected = new Connected(endpoint.url(), borrowed, Weir.builder())) {
      assertExact(connected.weir);
      assertOneLimitSpansAllSubjects(connected.weir);
    }
  }

  @Test
  void anEndpointThatBecomesShardedLaterIsNoticed() throws IOException {
    try (RedisServer single = RedisServer.start();
        FaultyProxy endpoint = new FaultyProxy(single);
        Connected connected = new Connected(endpoint.url(), false, Weir.builder())) {
      RedisServer node = ONE_NODE.nodes().get(0);
      node.call("CONFIG", "RESETSTAT");
      endpoint.leadTo(node);
      endpoint.disconnect();
      Await.until("it is back", () -> node.call("INFO", "commandstats").text().contains("ping"));
      RateLimiter limiter = connected.weir.limiter("api", Limit.fixedWindow(1, ofDays(1)));
      Await.until("Redis decides", () -> !limiter.peek("alice").degraded());

      assertExact(connected.weir);
      assertThat(node.call("INFO", "errorstats").text()).contains("CROSSSLOT");
    }
  }

  @Test
  void stocksCountersAndSequencesWorkThroughTwemproxy() {
    try (Connected connected = new Connected(TWEMPROXY.url(), false, Weir.builder())) {
      Stock stock = connected.weir.stock("sale");
      stock.initialize("a", 1);
      assertThat(List.of(stock.tryTake("a", 1, "x"), stock.tryTake("a", 1, "y")))
          .containsExactly(true, false);
      Counter likes = connected.weir.counter("likes");
      assertThat(List.of(likes.addOnce("a", "alice"), likes.addOnce("a", "alice")))
          .containsExactly(true, false);
      assertThat(likes.drain("a", "x")).isOne();
      assertThat(connected.weir.sequence("orders").next()).isOne();
    }
  }

  /** Asks twenty times for each of twenty subjects, so fast that they share batches. */
  private static void assertExact(Weir weir) {
    RateLimiter limiter = weir.limiter("n" + UUID.randomUUID(), Limit.fixedWindow(5, ofDays(1)));
    List<CompletableFuture<Decision>> decisions =
        IntStream.range(0, 400).mapToObj(i -> limiter.tryAcquireAsync("user" + i % 20)).toList();
    assertThat(decisions).map(CompletableFuture::join).noneMatch(Decision::degraded);
    assertThat(decisions).filteredOn(decision -> decision.join().allowed()).hasSize(100);
  }

  private static void assertOneLimitSpansAllSubjects(Weir weir) {
    Decider engine = weir.runtime.decider();
    LimitSpec spec =
        LimitSpec.of("n" + UUID.randomUUID(), new Rate(Algorithm.FIXED_WINDOW, 5, 900_000));
    List<LimitResult> decisions =
        IntStream.range(0, 30)
            .mapToObj(
                i ->
                    List.of(
                        new PermitRequest(spec, "user" + i, 1), new PermitRequest(spec, "all", 1)))
            .map(requests -> LimitResult.tightest(engine.decide(Action.ACQUIRE, requests)))
            .toList();
    assertThat(decisions).noneMatch(LimitResult::degraded).filteredOn(LimitResult::fits).hasSize(5);
  }
}
