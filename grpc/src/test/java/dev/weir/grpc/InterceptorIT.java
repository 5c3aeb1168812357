package dev.weir.grpc;

import static io.grpc.Status.Code.ABORTED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import io.grpc.Metadata;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The interceptor between a real client and server. Each test spends a budget of its own. */
@ParameterizedClass
@CsvSource({
  "memory, server-pool",
  "memory, server-transport",
  "redis, server-pool",
  "redis, server-transport"
})
class InterceptorIT {
  private static final String RULES =
      """
      store: {timeout: 30s}
      limits:
        ip: {http: POST /shop.Shop/Ip, rate: 2/h, algorithm: sliding-window}
        key: {http: /shop.Shop/Key, rate: 2/h, key: "header:X-Api-Key", on-missing-key: reject}
        binary: {http: /shop.Shop/Binary, rate: 1/h, key: "header:key-bin"}
        user: {http: "/shop.Shop/*User", rate: 1/h, key: "resolver:user"}
        soon: {http: /shop.Shop/Soon, rate: 1/700ms, algorithm: sliding-window}
        dear: {http: /shop.Shop/Dear, rate: 2/h, cost: "header:cost"}
        count:
          http: /shop.Shop/*Count
          rate: 100/h
          algorithm: sliding-window
          key: header:key
          count: [299, 401, 404, "exception:IllegalStateException"] # with a success among them, it sends headers
        single: {http: /shop.Shop/Stream*, algorithm: concurrency, max: 1, key: "header:key"}
        paced: {http: /shop.Shop/*Paced, rate: 5/s, algorithm: leaky-bucket, key: "header:key"}
        slow: {http: /shop.Shop/Slow, rate: 1/30s, algorithm: leaky-bucket, max-wait: 45s}
        here: {http: /shop.Shop/Here, rate: 0/s, when: {host: 127.0.0.1, header: {X-App: "old*"}}}
        elsewhere: {http: /shop.Shop/Here, rate: 0/s, when: {host: example.com}}
        yearly: {http: /shop.Shop/Yearly, rate: 1/365d, algorithm: sliding-window}
        maps: {rate: 1/h, outbound: true}
      """;

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  private static ShopServer server;

  @Parameter(0)
  String store;

  /** The name of the threads on which the server runs its services. */
  @Parameter(1)
  String threads;

  @BeforeParameterizedClassInvocation
  static void start(String store, String threads, @TempDir Path folder) throws IOException {
    Weir.Builder weir =
        Weir.builder()
            .rules(Files.writeString(folder.resolve("weir.yaml"), RULES))
            .resolver("user", Metadata.class, metadata -> Shop.USER.get());
    REDIS.call("FLUSHALL");
    Executor executor =
        threads.equals("server-transport")
            ? null
            : Executors.newCachedThreadPool(task -> new Thread(task, threads));
    server =
        new ShopServer(
            (store.equals("redis") ? weir.redis(REDIS.url()) : weir.inMemory()).build(),
            builder -> {
              if (executor == null) {
                builder.directExecutor();
              } else {
                builder.executor(executor);
              }
            });
  }

  @AfterParameterizedClassInvocation
  static void stop() throws InterruptedException {
    try (ShopServer ending = server) {
      assertThat(ending.weir.status().unappliedLimits()).isEmpty();
      assertThat(ending.weir.status().inOutage()).isFalse();
    }
  }

  @Test
  void aPeerThatHasSpentItsLimitIsRefusedInTrailersAlone() {
    assertThat(server.call("Ip").header("x-ratelimit-remaining")).isEqualTo("1");
    assertThat(server.call("Ip").header("x-ratelimit-limit")).isEqualTo("2");

    Exchange refused = server.call("Ip", "x-forwarded-for=192.0.2.1");
    assertThat(refused.code()).isEqualTo(RESOURCE_EXHAUSTED);
    assertThat(refused.status().getDescription()).startsWith("Limit 'ip' is spent. Retry after 3");
    assertThat(refused.headers()).isNull();
    assertThat(refused.trailer("x-ratelimit-remaining")).isEqualTo("0");
    assertThat(Long.parseLong(refused.trailer("grpc-retry-pushback-ms")))
        .isBetween(3_000_000L, 3_600_001L);
    assertThat(server.shop.started).filteredOn("Ip"::equals).hasSize(2);
  }

  @Test
  void aCallThatNoRuleMatchesIsLeftAlone() {
    Exchange free = server.call("Free", "user=ann");

    assertThat(free.messages()).containsExactly("hello ann");
    assertThat(free.headers().keys()).noneMatch(name -> name.contains("ratelimit"));
  }

  @Test
  void eachValueInTheMetadataHasItsOwnBudget() {
    assertThat(codes("Key", "x-api-key=a", "x-api-key=a", "x-api-key=a", "x-api-key=b"))
        .containsExactly(OK, OK, RESOURCE_EXHAUSTED, OK);
    assertThat(codes("Binary", "key-bin=/w==", "key-bin=/w==", "key-bin=/g=="))
        .containsExactly(OK, RESOURCE_EXHAUSTED, OK);
  }

  @Test
  void aKeyThatIsRequiredOrAmbiguousIsAnInvalidArgument() {
    Exchange lacking = server.call("Key");

    assertThat(lacking.code()).isEqualTo(INVALID_ARGUMENT);
    assertThat(lacking.status().getDescription()).isEqualTo("The request lacks header:X-Api-Key.");
    assertThat(server.call("Key", "x-api-key=c", "x-api-key=d").code()).isEqualTo(INVALID_ARGUMENT);
  }

  @Test
  void aResolverAndTheServiceSeeTheContextOfAnEarlierInterceptor() {
    assertThat(server.call("User", "user=ann").messages()).containsExactly("hello ann");
    assertThat(server.call("User", "user=ann").code()).isEqualTo(RESOURCE_EXHAUSTED);
    assertThat(server.open("StreamUser", "user=bob", "key=bob").finish("user").messages())
        .containsExactly("hello bob", "hello bob");
  }

  @Test
  void aCallThatFailsBeforeItsHeadersHasTheLimitInItsTrailers() {
    Exchange failed = server.open("Key", "x-api-key=fails").finish("NOT_FOUND");

    assertThat(failed.headers()).isNull();
    assertThat(failed.trailer("x-ratelimit-remaining")).isEqualTo("1");
    assertThat(failed.trailer("grpc-retry-pushback-ms")).isNull();
  }

  @Test
  void aStockClientWaitsAsLongAsItIsToldAndThenSucceeds() {
    new Exchange(server.retryingClient, "Free").finish("user");
    long start = System.nanoTime();
    assertThat(server.call("Soon").code()).isEqualTo(OK);

    assertThat(new Exchange(server.retryingClient, "Soon").finish("user").code()).isEqualTo(OK);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(690));
  }

  @Test
  void aStockClientDoesNotRetryIfWaitingCannotHelp() {
    Exchange refused = new Exchange(server.retryingClient, "Dear", "cost=3").finish("user");
    new Exchange(server.retryingClient, "Busy").finish("RESOURCE_EXHAUSTED");

    assertThat(refused.code()).isEqualTo(RESOURCE_EXHAUSTED);
    assertThat(server.arrived).containsOnlyOnce("Dear").filteredOn("Busy"::equals).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "user, 0",
    "PERMISSION_DENIED, 0",
    "UNAUTHENTICATED, 1",
    "unauthenticated, 1",
    "NOT_FOUND, 1",
    "break, 1"
  })
  void aCodeIsCountedAsItsHttpStatus(String message, int charged) {
    server.open("Count", "key=" + message).finish(message);

    awaitCharged(message, charged);
  }

  @Test
  void aCancelledCallKeepsItsCharge() {
    server.open("StreamCount", "key=gone").awaitMessage().cancel();

    awaitFreeSlot("key=gone");
    awaitCharged("gone", 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"user", "NOT_FOUND", "break", "throw", "cancel"})
  void aStreamHoldsItsSlotUntilItEnds(String end) {
    String key = "key=" + end;
    Exchange stream = server.open("Stream", key).awaitMessage();
    assertThat(server.open("Stream", key).code()).isEqualTo(RESOURCE_EXHAUSTED);

    if (end.equals("cancel")) {
      stream.cancel();
    } else {
      stream.finish(end);
    }
    awaitFreeSlot(key);
  }

  @Test
  void aStreamThatFailsAtItsStartEndsAndFreesItsSlot() {
    assertThat(server.open("Stream.break", "key=start").code()).isEqualTo(UNKNOWN);
    awaitFreeSlot("key=start");
  }

  @ParameterizedTest
  @CsvSource({"Free, throw", "Free, wrap", "Free, report", "Count, throw", "Stream.throw, user"})
  void theServicesOwnRefusalIsSentLikeTheInterceptors(String method, String message) {
    Exchange refused = server.open(method, "key=own").finish(message);

    assertThat(refused.code()).isEqualTo(RESOURCE_EXHAUSTED);
    assertThat(refused.status().getDescription())
        .isEqualTo("Limit 'sms' is spent. Retry after 2 s.");
    assertThat(refused.headers()).isNull();
    assertThat(refused.trailer("grpc-retry-pushback-ms")).isEqualTo("1500");
  }

  @Test
  void aStatusThatIsThrownAtTheStartReachesTheClientAsItWouldWithoutWeir() {
    assertThat(server.open("Stream.unauthenticated", "key=thrown").code())
        .isEqualTo(Status.Code.UNAUTHENTICATED);
  }

  @Test
  void aPushbackFitsIn32Bits() {
    server.call("Yearly");

    assertThat(server.call("Yearly").trailer("grpc-retry-pushback-ms")).isEqualTo("2147483647");
  }

  @Test
  void conditionsReadTheAuthorityAndTheMetadata() {
    assertThat(codes("Here", "x-app=new", "x-app=Old/1")).containsExactly(OK, RESOURCE_EXHAUSTED);
    assertThat(server.call("Here", "x-app=old").trailer("grpc-retry-pushback-ms")).isEqualTo("-1");
  }

  @Test
  void theRefusalOfAnOutboundLimitIsUnavailable() {
    Exchange refused = server.open("Free").finish("outbound");

    assertThat(refused.code()).isEqualTo(Status.Code.UNAVAILABLE);
    assertThat(refused.trailer("grpc-retry-pushback-ms")).isEqualTo("2000");
  }

  @Test
  void aRefusalInMidStreamEndsItAndAServicesOwnCodeWins() {
    Exchange stream = server.open("Stream", "key=mid", "user=ann").finish("throw", "user");

    assertThat(stream.messages()).containsExactly("hello ann");
    assertThat(stream.code()).isEqualTo(RESOURCE_EXHAUSTED);
    assertThat(server.open("Free").finish("translate").code()).isEqualTo(ABORTED);
  }

  @Test
  void aCallThatWaitedItsTurnLosesNoEventAndRunsOnTheServersThreads() {
    long start = System.nanoTime();
    server.call("Paced", "key=paced");

    assertThat(server.open("Paced", "key=paced").finish("thread").messages().get(0))
        .startsWith(threads);
    assertThat(server.open("StreamPaced", "key=paced", "user=ann").finish().messages())
        .containsExactly("hello ann");
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(390));
  }

  @Test
  void aCallThatWaitsItsTurnHoldsUpNoOther() {
    server.call("Slow");
    Exchange one = server.open("Slow");
    Exchange other = server.open("Slow");

    // A client holds a unary call back until it has something else to send.
    server.call("Free");
    Await.until("one is refused, as the other waits", () -> one.hasEnded() || other.hasEnded());
    assertThat(server.call("Free").code()).isEqualTo(OK);
    assertThat(server.shop.started).containsOnlyOnce("Slow");
  }

  private static List<Status.Code> codes(String method, String... metadata) {
    return Stream.of(metadata).map(entry -> server.call(method, entry).code()).toList();
  }

  private static void awaitCharged(String key, int charged) {
    Await.until(
        charged + " calls stay charged",
        Duration.ofSeconds(15),
        () ->
            server
                .call("Count", "key=" + key)
                .header("x-ratelimit-remaining")
                .equals(String.valueOf(99 - charged)));
  }

  /** Waits for less than a slot's lease, so that its expiry cannot pass for a release. */
  private static void awaitFreeSlot(String key) {
    Await.until(
        "the slot is free",
        Duration.ofSeconds(8),
        () -> server.open("Stream", key).finish().code() == OK);
  }
}
