package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapter.Permit;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.testkit.Await;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A limit on failed logins, whose budget is held by attempts that have not ended. */
class AttemptsInFlightTest {
  private static final String LOGIN =
      "login: {http: /**, key: basic-user, rate: 5/15m, count: [401]%s}";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @TempDir Path folder;
  private final List<Weir> servers = new ArrayList<>();

  @AfterEach
  void stop() {
    servers.forEach(Weir::close);
    REDIS.call("FLUSHALL");
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void fiftyGoodRequestsInParallelAllPass(boolean onRedis, boolean async) throws IOException {
    start(onRedis, ", ban: 1d");

    assertThat(fiftyInParallel(200, async)).hasSize(50).allMatch(each -> each.refusal() == null);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void ofFiftyWrongOnesFiveAreChecked(boolean onRedis, boolean async) throws IOException {
    start(onRedis, "");

    assertThat(fiftyInParallel(401, async))
        .filteredOn(each -> each.refusal() != null)
        .hasSize(45)
        .allSatisfy(each -> assertThat(retryAfter(each)).isGreaterThan(ofMinutes(10)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitersPassInTheirOrderAndANewcomerAfterThem(boolean onRedis) throws IOException {
    start(onRedis, "");
    List<Permit> running = fiveInFlight();
    CompletableFuture<Permit> first = requestAsync();
    // The answer to another key comes after the refusal that has put the first one in the queue.
    assertThat(last().limiter("login").peek("bob").remaining()).isEqualTo(5);
    assertThat(first).isNotDone();

    running.get(0).complete(200, null);
    CompletableFuture<Permit> newcomer = requestAsync();

    assertThat(first.join().refusal()).isNull();
    assertThat(newcomer).isNotDone();
    first.join().complete(200, null);
    assertThat(newcomer.join().refusal()).isNull();
  }

  @Test
  void aWaitEndsInAShortRetryAfterAndNoBan() throws IOException {
    start(false, ", ban: 1d");
    List<Permit> running = fiveInFlight();

    CompletableFuture<Permit> async = requestAsync();

    assertThat(retryAfter(request())).isEqualTo(ofSeconds(1));
    assertThat(retryAfter(async.join())).isEqualTo(ofSeconds(1));
    running.get(0).complete(200, null);
    assertThat(request().refusal()).isNull();
  }

  @Test
  void aThreadThatMayNotWaitIsToldToRetrySoonWhileAnAsynchronousCallerStillWaits()
      throws IOException {
    load("store: {max-waiters: 0}", LOGIN.formatted(""));
    List<Permit> running = fiveInFlight();
    CompletableFuture<Permit> async = requestAsync();

    assertThat(retryAfter(request())).isEqualTo(ofSeconds(1));

    running.get(0).complete(200, null);
    assertThat(async.join().refusal()).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void unknownOutcomesEndTheWaitKeepTheirChargesAndLeadToNoBan(boolean onRedis) throws IOException {
    start(onRedis, ", ban: 1d");
    List<Permit> running = fiveInFlight();
    CompletableFuture<Permit> waiter = requestAsync();

    running.forEach(each -> each.complete(0, null));

    assertThat(retryAfter(waiter.join())).isBetween(ofMinutes(10), ofMinutes(15));
  }

  @Test
  void failuresThatAnEarlierReleaseHasStoredRefuseAsBefore() throws IOException {
    start(true, ", algorithm: fixed-window");
    request().complete(401, null);
    String key = REDIS.call("KEYS", "*:login:fixed-window:900000").texts().get(0);
    REDIS.call("FLUSHALL");
    REDIS.call("SET", key, 5, "PX", 800_000);

    assertThat(retryAfter(request())).isGreaterThan(ofMinutes(10));
  }

  @Test
  void attemptsAreWaitedForWithoutRedisToo() throws IOException {
    try (RedisServer lost = RedisServer.start()) {
      load("store: {redis: '" + lost.url() + "'}", LOGIN.formatted(""));
    }
    Await.until("Redis is missed", () -> last().limiter("login").peek("bob").degraded());

    assertThat(fiftyInParallel(200, false)).hasSize(50).allMatch(each -> each.refusal() == null);
  }

  @Test
  void codeWaitsOnlyIfItAsksTo() throws IOException {
    start(false, "");
    List<Permit> running = fiveInFlight();
    RateLimiter login = last().limiter("login");

    assertThat(login.tryAcquire("ann").retryAfter()).isEqualTo(ofSeconds(1));
    List<CompletableFuture<Decision>> waiters =
        Stream.generate(() -> login.acquireAsync("ann", 1, ofMinutes(1))).limit(5).toList();
    running.forEach(each -> each.complete(200, null));

    assertThat(waiters).allMatch(each -> each.join().allowed());
  }

  @Test
  void anotherLimitsRefusalIsNotPutOffAndKeepsItsOwnWait() throws IOException {
    load("store: {}", LOGIN.formatted("") + ", all: {http: /**, rate: 5/min}");
    fiveInFlight();

    CompletableFuture<Permit> refused = requestAsync();

    assertThat(refused).isDone();
    assertThat(retryAfter(refused.join())).isBetween(ofSeconds(2), ofMinutes(1));
  }

  @Test
  void aLimitOnFailuresSendsHeadersOnlyWhenItRefuses() throws IOException {
    start(false, "");

    for (Permit permit : fiveInFlight()) {
      assertThat(permit.headers()).isEmpty();
      permit.complete(401, null);
    }

    assertThat(request().headers()).containsEntry("X-RateLimit-Limit", "5");
  }

  @Test
  void aLimitOnFailuresDoesNotHideTheCustomersPlan() throws IOException {
    load("store: {}", LOGIN.formatted("") + ", plan: {http: /**, rate: 1000/h, count: 2xx}");

    assertThat(request().headers()).containsEntry("X-RateLimit-Remaining", "999");
  }

  /** They are spread over the servers, and each that passes works for a while. */
  private Queue<Permit> fiftyInParallel(int status, boolean async) {
    Queue<Permit> permits = new ConcurrentLinkedQueue<>();
    Crowd.run(
        50,
        thread -> {
          var guard = servers.get(thread % servers.size()).guard();
          Permit permit =
              async ? guard.acquireAsync(ann()).toCompletableFuture().join() : guard.acquire(ann());
          permits.add(permit);
          if (permit.refusal() == null) {
            LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
            permit.complete(status, null);
          }
        });
    return permits;
  }

  /** They run on the first server. All other requests come to the last. */
  private List<Permit> fiveInFlight() {
    return Stream.generate(() -> servers.get(0).guard().acquire(ann())).limit(5).toList();
  }

  private Permit request() {
    return last().guard().acquire(ann());
  }

  private CompletableFuture<Permit> requestAsync() {
    return last().guard().acquireAsync(ann()).toCompletableFuture();
  }

  private Weir last() {
    return servers.get(servers.size() - 1);
  }

  private void start(boolean onRedis, String more) throws IOException {
    String store = onRedis ? "store: {timeout: 10s, redis: '" + REDIS.url() + "'}" : "store: {}";
    for (int i = 0; i < (onRedis ? 2 : 1); i++) {
      load(store, LOGIN.formatted(more));
    }
  }

  private void load(String store, String limits) throws IOException {
    String rules = "{%s, http: {headers: [x-ratelimit]}, limits: {%s}}".formatted(store, limits);
    servers.add(Weir.load(Files.writeString(folder.resolve(servers.size() + ".yaml"), rules)));
  }

  private static PlainRequest ann() {
    String credentials = Base64.getEncoder().encodeToString("ann:secret".getBytes(UTF_8));
    return new PlainRequest("GET /").header("Authorization", "Basic " + credentials);
  }

  private static Duration retryAfter(Permit permit) {
    return permit.refusal().retryAfter().orElseThrow();
  }
}
