package dev.weir;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.internal.engine.Decider;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.testkit.Await;
import dev.weir.testkit.Ports;
import dev.weir.testkit.PrivateCa;
import dev.weir.testkit.RedisCluster;
import dev.weir.testkit.RedisConnection;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Passwords, ACLs and TLS. Every password here holds the word "secret". */
class RedisAccessTest {
  private static final Limit DAILY = Limit.fixedWindow(10, ofDays(1));
  private static final int TLS_PORT = Ports.free();

  @TempDir private static Path directory;
  private static PrivateCa ca;
  @AutoClose private static RedisServer redis;
  @AutoClose private static RedisConnection admin;

  @BeforeAll
  static void startRedis() throws IOException, GeneralSecurityException {
    ca = new PrivateCa(directory);
    redis = ca.startRedis(TLS_PORT, "--requirepass", "secret/@:+%");
    admin = redis.connect();
    admin.call("AUTH", "secret/@:+%");
  }

  @BeforeEach
  void grantWhatTheManualSays() throws IOException {
    admin.call("ACL", "DELUSER", "weir");
    admin.call(words(documentedAcl(0)));
    admin.call("FLUSHALL");
  }

  @ParameterizedTest
  @CsvSource({
    "redis://:secret%2F%40%3A%2B%25@PLAIN, 0",
    "redis://default:secret/@:+%@PLAIN/2, 2",
    "redis://weir:secret@PLAIN/3, 3",
    "'rediss://weir:secret@TLS/4, tls-ca: CA', 4"
  })
  void theFirstRequestIsCountedInTheDatabaseNamed(String address, int database) throws IOException {
    try (Weir weir = connect(address)) {
      assertCountsIn(database, weir);
    }
  }

  @Test
  void aRedissonFileIsFollowedButForItsCodec() throws IOException {
    String text =
        """
        codec: !<com.example.AbsentCodec>
          option: 1
        username: weir
        password: secret
        nettyThreads: 1
        singleServerConfig:
          address: redis://PLAIN
          database: 5
          connectionMinimumIdleSize: 1
        """;
    Path file = write("redisson.yaml", text.replace("\n", "\r\n"));
    try (Weir weir =
        Weir.load(write("weir.yaml", "store: {timeout: 5s, redisson: " + file + "}"))) {
      assertCountsIn(5, weir);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "redis://:not-secret@PLAIN, the user or the password is wrong",
    "redis://nobody:secret@PLAIN, the user or the password is wrong",
    "redis://PLAIN, it needs a password",
    "redis://weir:secret@PLAIN/99, DB index is out of range",
    "rediss://weir:secret@TLS, its certificate is not trusted",
    "'rediss://weir:secret@MISNAMED, tls-ca: CA', its certificate is for another host",
    "redis://weir:secret@TLS, rediss://"
  })
  void aRefusedConnectionIsNamed(String address, String reason) throws IOException {
    try (Weir weir = connect(address)) {
      assertFails(weir, reason);
    }
  }

  @ParameterizedTest
  @CsvSource({"-evalsha", "-unlink", "-select", "resetkeys"})
  void aMissingRightIsNamed(String revoked) throws IOException {
    admin.call("ACL", "SETUSER", "weir", revoked);
    try (Weir weir = connect("redis://weir:secret@PLAIN/1")) {
      assertFails(weir, "the user lacks an ACL right");
    }
  }

  @Test
  void aPasswordThatBecomesRightNeedsNoRestart() throws IOException {
    try (Weir weir = connect("redis://weir:next-secret@PLAIN")) {
      assertFails(weir, "the user or the password is wrong");
      admin.call("ACL", "SETUSER", "weir", ">next-secret");
      Await.until("Redis decides", () -> !weir.limiter("api", DAILY).peek("alice").degraded());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {redis: "http://:secret@127.0.0.1"}                        | starts with redis://
          {redis: "redis://:secret@127.0.0.1:port"}                  | is not of the form
          {redis: "redis://weir:secret"}                             | is not of the form
          {redis: "redis://:secret@PLAIN", tls-ca: CA}               | starts with rediss://
          {redis: "rediss://:secret@TLS", tls-ca: absent.pem}        | no such file
          {redis: "rediss://:secret@TLS", tls-ca: BROKEN}            | holds no certificate
          {redis: "rediss://:secret@TLS,redis://:secret@PLAIN"}      | all or none
          {redisson: BROKEN}                                         | near line 1
          {redisson: SERVERLESS}                                     | names no server
          """)
  void aMistakeIsNamedWithoutThePassword(String store, String mistake) throws IOException {
    String text =
        store
            .replace("BROKEN", write("broken.yaml", "password: secret: x").toString())
            .replace("SERVERLESS", write("serverless.yaml", "password: secret").toString());
    Path rules = write("weir.yaml", "store: " + text);
    assertNames(catchThrowable(() -> Weir.load(rules).close()), mistake);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-getrange", "-setrange"})
  void aRollingWindowHoldsWithoutTheCommandsForRanges(String revoked) throws IOException {
    admin.call("ACL", "SETUSER", "weir", revoked);
    try (Weir weir = connect("redis://weir:secret@PLAIN/1")) {
      RateLimiter limiter = weir.limiter("ranges" + revoked, Limit.rollingWindow(100, ofDays(1)));
      for (long left = 90; left >= 0; left -= 10) {
        assertThat(limiter.tryAcquire("alice", 10))
            .extracting(Decision::degraded, Decision::remaining)
            .containsExactly(false, left);
      }
      assertThat(limiter.tryAcquire("alice")).matches(each -> !each.allowed() && !each.degraded());
    }
  }

  @Test
  void theManualsAclIsEnoughForEveryAlgorithmAndAction() throws IOException {
    admin.call("SCRIPT", "FLUSH");
    admin.call("ACL", "LOG", "RESET");
    List<Limit> limits =
        Stream.concat(
                Stream.of(Counting.values()).map(counting -> counting.limit(100, ofDays(1))),
                Stream.of(
                    Limit.calendarMonth(10, ZoneOffset.UTC),
                    Limit.concurrency(10),
                    Limit.leakyBucket(1_000, Duration.ofSeconds(1), 10, Duration.ofSeconds(1))))
            .toList();
    try (Weir weir = connect("redis://weir:secret@PLAIN/1")) {
      Decider engine = weir.runtime.decider();
      for (Limit limit : limits) {
        LimitSpec spec = LimitSpec.of("api", limit.rate);
        for (Action action : Action.values()) {
          LimitResult receipt = engine.acquire(spec, "alice", 3);
          engine.acquire(spec, "alice", 3);
          assertThat(engine.decide(action, List.of(new PermitRequest(spec, "alice", 3, receipt))))
              .noneMatch(LimitResult::degraded);
          assertThat(engine.acquire(spec, "alice", 10).degraded()).isFalse();
          weir.limiter("api", limit).reset("alice");
        }
      }
    }
    try (Weir weir = connect("redis://weir:secret@PLAIN/1")) {
      Stock stock = weir.stock("sale");
      stock.initialize("a", 2);
      assertThat(stock.tryTake("a", 1, "x") && stock.giveBack("a", "x")).isTrue();
      Counter likes = weir.counter("likes").expiringAfter(ofDays(1));
      assertThat(likes.addOnce("a", "alice") && likes.remove("a", "alice")).isTrue();
      assertThat(likes.drain("a", "x")).isZero();
      assertThat(weir.sequence("orders").next()).isEqualTo(1);
    }
    // Redisson tries the key test1 when it connects, and does not mind a refusal.
    assertThat(admin.call("ACL", "LOG").items())
        .allSatisfy(refusal -> assertThat(refusal.texts()).contains("test1"));
  }

  @ParameterizedTest
  @CsvSource({"fixed, false", "weighted, false", "bucket, false", "sliding, true", "places, true"})
  void onlySlidingWindowsAndConcurrencyNeedTheLastLineOfTheAcl(String kind, boolean needsIt)
      throws IOException {
    String acl = documentedAcl(0).strip();
    admin.call("ACL", "DELUSER", "weir");
    admin.call(words(acl.substring(0, acl.lastIndexOf('\n')).replace("+select", "")));
    Limit limit =
        switch (kind) {
          case "fixed" -> DAILY;
          case "weighted" -> Limit.weightedWindow(10, ofDays(1));
          case "bucket" -> Counting.TOKEN.limit(10, ofDays(1));
          case "sliding" -> Limit.slidingWindow(10, ofDays(1));
          default -> Limit.concurrency(10);
        };
    try (Weir weir = connect("redis://weir:secret@PLAIN")) {
      assertThat(weir.limiter("api", limit).tryAcquire("alice").degraded()).isEqualTo(needsIt);
    }
  }

  @Test
  void theManualsAclForAClusterIsEnoughWhileASlotMoves() throws IOException {
    try (RedisCluster cluster = RedisCluster.start(2)) {
      for (RedisServer node : cluster.nodes()) {
        node.call(words(documentedAcl(0)));
        node.call(words(documentedAcl(1)));
      }
      try (Weir weir = Uncounted.weir(connect(cluster.url().replace("//", "//weir:secret@")))) {
        RateLimiter limiter = weir.limiter("api", DAILY);
        limiter.tryAcquire("alice");
        int at = cluster.nodes().get(0).call("DBSIZE").number() == 1 ? 0 : 1;
        RedisServer from = cluster.nodes().get(at);
        int slot = (int) from.call("CLUSTER", "KEYSLOT", from.call("RANDOMKEY").text()).number();
        cluster.move(slot, from, cluster.nodes().get(1 - at), () -> limiter.tryAcquire("alice"));
        assertThat(limiter.tryAcquire("alice")).matches(d -> d.remaining() == 7 && !d.degraded());
      }
      assertThat(cluster.nodes().stream().flatMap(node -> node.call("ACL", "LOG").items().stream()))
          .map(refusal -> refusal.texts().get(refusal.texts().indexOf("object") + 1))
          .allMatch(refused -> refused.equals("test1") || refused.startsWith("pubsub"));
    }
  }

  @Test
  void theManualsAclHasEveryCommandInTheScript() throws IOException {
    Pattern call = Pattern.compile("redis\\.p?call\\('(\\w+)'");
    StringBuilder script = new StringBuilder();
    try (Stream<Path> files =
        Files.list(Path.of("src/main/resources/dev/weir/internal/store/redis"))) {
      for (Path file : files.toList()) {
        script.append(Files.readString(file));
      }
    }
    String granted = String.join(" ", admin.call("ACL", "GETUSER", "weir").texts());
    assertThat(call.matcher(script).results().map(found -> "+" + found.group(1)))
        .isNotEmpty()
        .allSatisfy(right -> assertThat(granted + " ").containsIgnoringCase(right + " "));
  }

  private static String documentedAcl(int index) throws IOException {
    String manual = Files.readString(Path.of("../docs/redis.md"));
    return Pattern.compile("ACL SETUSER [^`]+")
        .matcher(manual)
        .results()
        .toList()
        .get(index)
        .group();
  }

  private static Object[] words(String acl) {
    return acl.replace("PASSWORD", "secret").split("\\s+");
  }

  private static void assertCountsIn(int database, Weir weir) {
    assertThat(weir.limiter("api", DAILY).tryAcquire("alice").degraded()).isFalse();
    assertThat(admin.call("INFO", "keyspace").text()).contains("db" + database + ":keys=1,");
  }

  private static void assertFails(Weir weir, String reason) {
    assertNames(catchThrowable(() -> weir.limiter("api", DAILY).reset("alice")), reason);
  }

  private static void assertNames(Throwable failure, String reason) {
    assertThat(failure).hasMessageContaining(reason);
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      assertThat(cause).hasMessageNotContaining("secret");
    }
  }

  private static Weir connect(String address) throws IOException {
    return Weir.load(write("weir.yaml", "store: {timeout: 5s, redis: " + address + "}"));
  }

  private static Path write(String name, String text) throws IOException {
    return Files.writeString(
        directory.resolve(name),
        text.replace("PLAIN", "127.0.0.1:" + redis.port())
            .replace("TLS", "127.0.0.1:" + TLS_PORT)
            .replace("MISNAMED", "localhost:" + TLS_PORT)
            .replace("tls-ca: CA", "tls-ca: " + ca.certificate()));
  }
}
