package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.store.connection.RedisAddress;
import dev.weir.internal.store.connection.RedissonFactory;
import dev.weir.testkit.Await;
import dev.weir.testkit.CommandCounts;
import dev.weir.testkit.FaultyProxy;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisCluster;
import dev.weir.testkit.RedisConnection;
import dev.weir.testkit.RedisSentinels;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailoverTest {
  private static final Duration TIMEOUT = ofMillis(500);
  private static final Duration SOON = ofSeconds(20);
  private static final Limit DAILY = Limit.fixedWindow(10, ofDays(1));
  private static final List<String> USERS = IntStream.range(0, 30).mapToObj(i -> "u" + i).toList();

  @Test
  void aDeadShardDegradesOnlyItsOwnKeysEvenAtStartUp() {
    try (RedisCluster cluster = RedisCluster.start(3, "--cluster-require-full-coverage", "no");
        Weir early = connect(cluster)) {
      RateLimiter running = early.limiter("api", DAILY);
      awaitDegraded(running, 0);
      USERS.forEach(running::tryAcquire);
      RedisServer shard = cluster.nodes().get(2);
      long own = shard.call("DBSIZE").number();
      assertThat(own).isBetween(1L, USERS.size() - 1L);

      shard.process().kill();
      awaitDegraded(running, own);
      try (Weir late = connect(cluster)) {
        RateLimiter started = late.limiter("api", DAILY);
        // Sooner than the 15 s after which the cluster itself gives the shard up.
        Await.until("the others serve", ofSeconds(8), () -> degraded(started) == own);
        shard.restart();
        awaitDegraded(running, 0);
        awaitDegraded(started, 0);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "STOP"})
  void aClusterFailsOverUnderLoad(String signal) {
    try (RedisCluster cluster = RedisCluster.start(3, "--cluster-node-timeout", "1500")) {
      RedisServer master = cluster.nodes().get(0);
      RedisServer replica = cluster.addReplica(master);
      try (Weir weir = connect(cluster);
          RedisConnection heir = replica.connect();
          Traffic traffic = new Traffic(weir, TIMEOUT)) {
        assertLeftAlone(heir, traffic);
        master.process().signal(signal);
        Await.until("the replica takes over", () -> heir.call("ROLE").texts().contains("master"));
        awaitDegraded(weir.limiter("api", DAILY), 0);
        traffic.verifyAfterDataLoss(cluster.nodes().subList(1, 4));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "STOP"})
  void sentinelFailsOverUnderLoadWithPasswordsAndADatabase(String signal, @TempDir Path folder)
      throws IOException {
    try (RedisSentinels redis = RedisSentinels.start()) {
      String rules =
          """
          store:
            redis: ["redis://:%1$s@127.0.0.1:%2$d/3", "redis://:%1$s@%3$s/3"]
            sentinel: {master: %4$s, password: %5$s}
            timeout: %6$dms
          """
              .formatted(
                  RedisSentinels.PASSWORD,
                  Ports.free(),
                  redis.address(),
                  RedisSentinels.MASTER,
                  RedisSentinels.SENTINEL_PASSWORD,
                  TIMEOUT.toMillis());
      try (Weir weir = Weir.load(Files.writeString(folder.resolve("weir.yaml"), rules));
          Traffic traffic = new Traffic(weir, TIMEOUT)) {
        try (RedisConnection replica = redis.connect(redis.replica())) {
          assertLeftAlone(replica, traffic);
        }
        redis.master().process().signal(signal);
        traffic.awaitOutage();
        awaitDegraded(weir.limiter("api", DAILY), 0);
        traffic.verifyAfterDataLoss(List.of());
      }
      try (RedisConnection heir = redis.connect(redis.replica())) {
        assertThat(heir.call("INFO", "keyspace").text())
            .as("all keys are in the database, and expire")
            .matches("# Keyspace\\s+db3:keys=(\\d+),expires=\\1,\\S+\\s*");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMasterThatIsDemotedBehindOneAddressIsLeft(boolean borrowed) {
    try (RedisServer demoted = RedisServer.start();
        RedisServer heir = RedisServer.start();
        FaultyProxy address = new FaultyProxy(demoted);
        Connected connected = new Connected(address.url(), borrowed, Weir.builder())) {
      Uncounted.weir(connected.weir);
      RateLimiter limiter = connected.weir.limiter("api", Limit.fixedWindow(1_000_000, ofDays(1)));
      assertThat(limiter.tryAcquire("alice").degraded()).isFalse();

      // The address follows only after the first reconnection has led to the same server.
      demoted.call("REPLICAOF", "127.0.0.1", Ports.free());
      assertThat(limiter.tryAcquire("alice").degraded()).isTrue();
      Await.until("it is connected again", SOON, () -> !limiter.peek("alice").degraded());
      address.leadTo(heir);

      Await.until("the heir counts", SOON, () -> !limiter.tryAcquire("alice").degraded());
      assertThat(heir.call("DBSIZE").number()).isOne();
    }
  }

  @Test
  void aSentinelGivenAsAPlainAddressIsNamedAsSuch() {
    try (RedisSentinels redis = RedisSentinels.start()) {
      String url = "redis://:" + RedisSentinels.SENTINEL_PASSWORD + "@" + redis.address();
      for (String database : List.of("", "/3")) {
        assertThatThrownBy(
                () -> new RedissonFactory(RedisAddress.parse(url + database)).open(TIMEOUT))
            .hasMessage("it is a sentinel; set store.sentinel.master");
      }
    }
  }

  private static void assertLeftAlone(RedisConnection replica, Traffic traffic) {
    assertThat(CommandCounts.during(replica, traffic::awaitRedis))
        .doesNotContainKeys("eval", "evalsha", "get");
  }

  private static void awaitDegraded(RateLimiter limiter, long users) {
    Await.until(users + " users are degraded", SOON, () -> degraded(limiter) == users);
  }

  private static long degraded(RateLimiter limiter) {
    return USERS.stream().filter(user -> limiter.peek(user).degraded()).count();
  }

  private static Weir connect(RedisCluster cluster) {
    return Uncounted.weir(Weir.builder().redis(cluster.url()).timeout(TIMEOUT).build());
  }
}
