package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapter.Call;
import dev.weir.adapter.Guard;
import dev.weir.adapter.Permit;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an adapter that must not block can rely on. */
class GuardTest {
  private static final String RULES =
      """
      store: {redis: '%s', timeout: 60s}
      http: {max-body: 100}
      limits:
        api: {http: /api, rate: 1/d, algorithm: fixed-window}
        one: {http: /one, algorithm: concurrency, max: 1}
        login: {http: /login, rate: 2/d, key: "form:user", count: [401]}
        paced: {http: /paced, rate: 1/min, algorithm: leaky-bucket, max-wait: 1h}
      """;

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private Weir weir;
  private Guard guard;

  @BeforeEach
  void load(@TempDir Path folder) throws IOException {
    weir = Weir.load(Files.writeString(folder.resolve("weir.yaml"), RULES.formatted(redis.url())));
    guard = weir.guard();
  }

  @Test
  void neitherAcquiringNorCompletingWaitsForAStalledRedis() {
    Permit held = acquire(get("/one"));
    redis.process().signal("STOP");

    held.complete(200, null);
    CompletableFuture<Permit> next = guard.acquireAsync(get("/one")).toCompletableFuture();

    assertThat(next).isNotDone();
    redis.process().signal("CONT");
    assertThat(next.join().refusal()).isNull();
    assertThat(acquire(get("/one")).refusal().limit()).isEqualTo("one");
  }

  @Test
  void aRequestWaitsForItsTurnInALeakyBucketWithoutAThread() {
    acquire(get("/paced"));

    CompletableFuture<Permit> second = guard.acquireAsync(get("/paced")).toCompletableFuture();

    Await.until(
        "it has its turn", () -> weir.limiter("paced").peek(PlainRequest.PEER).remaining() == 0);
    assertThat(second).isNotDone();
  }

  @Test
  void aRefusalNamesItsLimitAndItsWait() {
    assertThat(acquire(get("/api")).awaitsCompletion()).isFalse();

    Permit refused = acquire(get("/api"));

    assertThat(refused.headers()).containsEntry("X-RateLimit-Remaining", "0");
    assertThat(refused.refusal().status()).isEqualTo(429);
    assertThat(refused.refusal().retryAfter().orElseThrow().toHours()).isBetween(23L, 24L);
  }

  @Test
  void aRequestThatMeetsTheGuardTwicePaysOnce() {
    PlainRequest request = get("/api");

    assertThat(List.of(acquire(request), guard.acquire(request)))
        .allMatch(permit -> permit.refusal() == null);
  }

  @Test
  void onlyTheFirstCompletionCounts() {
    guard.acquire(login("ann")).complete(401, null);
    Permit good = guard.acquire(login("ann"));

    good.complete(200, null);
    good.complete(200, null);

    assertThat(weir.limiter("login").peek("ann").remaining()).isOne();
  }

  @Test
  void aBodyIsNeededOnlyWhereALimitWouldReadIt() {
    assertThat(guard.bodyBytesNeeded(login("ann"))).isEqualTo(100);
    assertThat(guard.bodyBytesNeeded(get("/login"))).isZero();
    assertThat(
            guard.bodyBytesNeeded(
                new PlainRequest("POST /api").body("application/json", new byte[1])))
        .isZero();
    assertThat(acquire(login("x".repeat(100))).refusal().status()).isEqualTo(413);
  }

  @Test
  void aCallThatSuppliesNoBodyIsStillLimited() {
    Call bare =
        new Call() {
          @Override
          public String path() {
            return "/login";
          }

          @Override
          public List<String> headers(String name) {
            return login("ann").headers(name);
          }
        };

    assertThat(Stream.generate(() -> acquire(bare).refusal() == null).limit(3))
        .containsExactly(true, true, false);
  }

  @Test
  void aCallThatFailsIsLetThrough() {
    Call broken =
        new Call() {
          @Override
          public String path() {
            throw new IllegalStateException("recycled");
          }
        };

    assertThat(acquire(broken).refusal()).isNull();
    assertThat(guard.acquire(broken).refusal()).isNull();
    assertThat(guard.bodyBytesNeeded(broken)).isZero();
  }

  private Permit acquire(Call call) {
    return guard.acquireAsync(call).toCompletableFuture().join();
  }

  private static PlainRequest get(String path) {
    return new PlainRequest("GET " + path);
  }

  private static PlainRequest login(String user) {
    byte[] form = ("user=" + user).getBytes(StandardCharsets.UTF_8);
    return new PlainRequest("POST /login").body("application/x-www-form-urlencoded", form);
  }
}
