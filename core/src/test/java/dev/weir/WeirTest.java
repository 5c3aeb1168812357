package dev.weir;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WeirTest {
  @Test
  void closingEndsTheWaitsForAStalledRedis() {
    try (RedisServer redis = RedisServer.start()) {
      Weir weir = Weir.builder().redis(redis.url()).timeout(Duration.ofMinutes(1)).build();
      RateLimiter limiter = weir.limiter("api", Limit.fixedWindow(5, Duration.ofHours(1)));
      redis.process().signal("STOP");
      List<CompletableFuture<Decision>> waiting =
          List.of(limiter.tryAcquireAsync("a"), limiter.tryAcquireAsync("b"));

      weir.close();

      assertThat(waiting)
          .allSatisfy(
              each ->
                  assertThat(each)
                      .succeedsWithin(Duration.ofSeconds(20))
                      .matches(Decision::degraded));
    }
  }

  @Test
  void aPlaceTakenInAnOutageIsGivenBackWhereItWasTaken() {
    try (Weir weir = Weir.builder().redis("redis://127.0.0.1:" + Ports.free()).build()) {
      RateLimiter single = weir.limiter("export", Limit.concurrency(1));
      Decision first = single.tryAcquire("alice");
      assertThat(single.tryAcquire("alice").allowed()).isFalse();

      first.release();

      assertThat(single.tryAcquire("alice")).matches(d -> d.allowed() && d.degraded());
    }
  }

  @Test
  void afterClosingNothingIsBufferedThatWouldNeverBeSent() {
    try (RedisServer redis = RedisServer.start()) {
      Weir weir = Weir.builder().redis(redis.url()).build();
      weir.close();
      Counter views = weir.counter("views").buffered(Duration.ofSeconds(1));

      assertThatThrownBy(() -> views.add("page", 1))
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageContainingAll("closed", "has not happened");
    }
  }

  @Test
  void afterClosingEachLimitFollowsItsOutagePolicyAndASecondCloseDoesNoHarm() {
    try (RedisServer redis = RedisServer.start()) {
      Weir weir = Weir.builder().redis(redis.url()).build();
      Limit limit = Limit.fixedWindow(1, Duration.ofHours(1));
      weir.close();
      weir.close();

      assertThat(weir.limiter("a", limit).tryAcquire("k"))
          .matches(d -> d.allowed() && d.degraded());
      assertThat(weir.limiter("b", limit.onOutage(OnOutage.DENY)).tryAcquire("k").allowed())
          .isFalse();
    }
  }

  @Test
  void everyAlgorithmIsUnderTheContractOrHasTestsOfItsOwn() {
    Stream<Algorithm> apart =
        Stream.of(Algorithm.LEAKY_BUCKET, Algorithm.CONCURRENCY, Algorithm.STOCK);
    assertThat(
            Stream.concat(
                apart,
                Stream.of(Counting.values()).map(c -> c.limit(1, ofDays(1)).rate.algorithm())))
        .containsExactlyInAnyOrder(Algorithm.values());
  }

  @Test
  void limitersOfOneNameShareTheirUsage() {
    try (Weir weir = Weir.inMemory()) {
      Limit once = Limit.slidingWindow(1, ofDays(1));
      assertThat(weir.limiter("sms", once).tryAcquire("alice").allowed()).isTrue();
      assertThat(weir.limiter("sms", once).tryAcquire("alice").allowed()).isFalse();
    }
  }

  @Test
  void twoLimitsOfOneAlgorithmAndPeriodAreAnError() {
    try (Weir weir = Weir.inMemory()) {
      Limit[] limits = {Limit.fixedWindow(1, ofDays(1)), Limit.fixedWindow(2, ofDays(1))};
      assertThatIllegalArgumentException()
          .isThrownBy(() -> weir.limiter("sms", limits))
          .withMessageContaining("\"sms\" has two rates with the same algorithm and period");
    }
  }

  @Test
  void aNameWithoutLimitsOrRulesSaysWhatToDo() {
    try (Weir weir = Weir.inMemory()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> weir.limiter("sms"))
          .withMessageEndingWith("pass a Limit, or load a rules file");
    }
  }

  @Test
  void theBuilderRefusesWhatCannotBeRight() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Weir.builder().timeout(Duration.ZERO))
        .withMessageStartingWith("timeout must be from 1 ms to 1 min");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Weir.builder().maxKeys(0))
        .withMessageStartingWith("maxKeys must be at least 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Weir.builder().prefix("{a}"))
        .withMessageContaining("may hold only");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Weir.builder().redis("redis://:hunter2@127.0.0.1:port"))
        .withMessageContaining("is not of the form")
        .withMessageNotContaining("hunter2");
  }
}
