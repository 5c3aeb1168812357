package dev.weir.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.testkit.Await;
import dev.weir.testkit.PrivateCa;
import dev.weir.testkit.RedisServer;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs a server or a store of its own. */
class SetUpsIT {
  @ParameterizedTest
  @CsvSource({
    "query:a, query: and form:",
    "form:a, query: and form:",
    "json:a, json:",
    "attribute:a, attribute:a",
    "header:a$b, header:a$b",
    "principal, principal and claim:",
    "claim:a, principal and claim:"
  })
  void aSourceThatGrpcLacksIsReportedAndTheCallIsCountedByAddress(String key, String subject)
      throws Exception {
    try (ShopServer server =
        new ShopServer(limited(Map.of("rate", "1/h", "key", key)), any -> {})) {
      assertThat(server.call("Free").code()).isEqualTo(OK);
      assertThat(server.weir.status().unappliedLimits()).isEmpty();

      assertThat(server.call("Limited").code()).isEqualTo(OK);
      assertThat(server.call("Limited").code()).isEqualTo(RESOURCE_EXHAUSTED);
      assertThat(server.weir.status().unappliedLimits().keySet())
          .singleElement()
          .asString()
          .startsWith(subject + " on gRPC calls");
    }
  }

  @Test
  void thePrincipalIsTheSubjectOfTheClientsCertificate(@TempDir Path folder) throws Exception {
    File ca = new PrivateCa(folder).certificate().toFile();
    File certificate = folder.resolve("server.pem").toFile();
    File key = folder.resolve("key.pem").toFile();
    Map<String, ?> limit =
        Map.of(
            "rate",
            "1/h",
            "key",
            "principal",
            "plan",
            Map.of("CN=server", "pro"),
            "plans",
            Map.of("pro", "7/h"));
    try (ShopServer server =
        new ShopServer(
            limited(limit),
            any -> {},
            TlsServerCredentials.newBuilder()
                .keyManager(certificate, key)
                .trustManager(ca)
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                .build(),
            TlsChannelCredentials.newBuilder()
                .keyManager(certificate, key)
                .trustManager(ca)
                .build())) {
      assertThat(server.call("Limited").header("x-ratelimit-limit")).isEqualTo("7");
    }
  }

  @Test
  void aCallThatMeetsTheInterceptorTwiceIsChargedOnce() throws Exception {
    Weir weir = limited(Map.of("rate", "5/h"));
    try (ShopServer server =
        new ShopServer(weir, it -> it.intercept(new RateLimitInterceptor(weir)))) {
      server.call("Limited");

      assertThat(server.call("Limited").header("x-ratelimit-remaining")).isEqualTo("3");
    }
  }

  @Test
  void aStalledRedisHoldsUpNoOtherCallAndACallCancelledMeanwhileNeverStarts() throws Exception {
    Weir.Builder weir = rules(Map.of("algorithm", "concurrency", "max", 1, "expire-after", "1h"));
    try (RedisServer redis = RedisServer.start();
        ShopServer server =
            new ShopServer(
                weir.redis(redis.url()).timeout(Duration.ofMinutes(1)).build(),
                NettyServerBuilder::directExecutor)) {
      server.call("Free");
      redis.process().signal("STOP");
      Exchange waiting = server.open("Limited");
      assertThat(server.call("Free").code()).isEqualTo(OK);
      assertThat(waiting.hasEnded()).isFalse();
      waiting.cancel();
      server.call("Free");
      redis.process().signal("CONT");

      Await.until("its slot is free", () -> server.call("Limited").code() == OK);
      assertThat(server.shop.started).containsOnlyOnce("Limited");
    }
  }

  @Test
  void aLimitThatCannotBeCheckedIsUnavailable() throws Exception {
    Weir.Builder weir = rules(Map.of("rate", "5/h", "on-outage", "deny"));
    try (RedisServer redis = RedisServer.start();
        ShopServer server = new ShopServer(weir.redis(redis.url()).build(), any -> {})) {
      redis.process().close();

      Exchange refused = server.call("Limited");
      assertThat(refused.code()).isEqualTo(UNAVAILABLE);
      assertThat(refused.status().getDescription()).contains("cannot be checked");
    }
  }

  @Test
  void weirBringsNoNettyThatCouldMeetTheServers() throws Exception {
    File jar = new File(Weir.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (JarFile weir = new JarFile(jar)) {
      assertThat(weir.stream()).noneMatch(entry -> entry.getName().startsWith("io/"));
    }
    assertThat(System.getProperty("java.class.path")).doesNotContain("redisson");
  }

  private static Weir limited(Map<String, ?> settings) {
    return rules(settings).inMemory().build();
  }

  private static Weir.Builder rules(Map<String, ?> settings) {
    Map<String, Object> limit = new HashMap<>(settings);
    limit.put("http", "/shop.Shop/Limited");
    return Weir.builder().rules("weir", Map.of("limits", Map.of("limited", limit)));
  }
}
