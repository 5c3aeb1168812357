package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.SpringBoot;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.http.Request;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The starter in a fat jar: one dependency, application.yml and an annotation. */
class SpringBootStarterIT {
  @AutoClose static RedisServer redis;
  @AutoClose static Server server;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    Jvm jvm = new Jvm().variable("REDIS_URL", redis.url());
    server = SpringBoot.start(jvm, Project.BOOT_STARTER_JAR, "--weir.store.timeout=30s");
  }

  @Test
  void aLimitInThePropertiesCountsInRedis() {
    Request forecast = server.get("/forecast");

    assertThat(forecast.send().allowance()).isEqualTo("2 of 3");
    assertThat(forecast.statuses(2)).containsExactly(200, 200);
    assertThat(forecast.send().refusedBy()).isEqualTo("forecast");
    assertThat(redis.call("KEYS", "weir:*:forecast:*").items()).hasSize(1);
  }

  @Test
  void anAnnotationAppliesWithoutTheAgent() {
    assertThat(server.get("/radar/1").statuses(2)).containsExactly(200, 200);
    assertThat(server.get("/radar/1").send().refusedBy()).isEqualTo("radar");
    assertThat(server.get("/radar/2").send().allowance()).isEqualTo("1 of 2");
  }

  @Test
  void theApplicationsLogNamesTheStore() {
    assertThat(server.console()).contains("counting in Redis");
  }

  @Test
  void theStarterBringsNoneOfWeirsLibraries() throws IOException {
    try (ZipFile jar = new ZipFile(Project.BOOT_STARTER_JAR.path().toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.startsWith("BOOT-INF/lib/weir-core-shaded-"))
          .noneMatch(
              name ->
                  name.matches(
                      "BOOT-INF/lib/(weir-core-\\d|redisson|netty|cache-api|caffeine|reactor|rxjava).*"));
    }
  }
}
