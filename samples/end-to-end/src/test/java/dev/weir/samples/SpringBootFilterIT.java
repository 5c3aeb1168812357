package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Request;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.SpringBoot;
import dev.weir.testkit.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The plain filter jar as a bean, on the versions of Netty and SnakeYAML that Boot chooses. */
class SpringBootFilterIT {
  @AutoClose static RedisServer redis;
  @AutoClose static Server server;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    Jvm jvm = new Jvm().variable("REDIS_URL", redis.url()).variable("REDIS_TIMEOUT", "30s");
    String rules = "--rules=" + Project.BOOT_FILTER_RULES.path();
    server = SpringBoot.start(jvm, Project.BOOT_FILTER_JAR, rules);
  }

  @Test
  void theFilterEnforcesTheRulesOfTheWeirItWasGiven() {
    Request forecast = server.get("/forecast");

    assertThat(forecast.send().allowance()).isEqualTo("2 of 3");
    assertThat(forecast.statuses(2)).containsExactly(200, 200);
    assertThat(forecast.send().refusedBy()).isEqualTo("forecast");
    assertThat(redis.call("KEYS", "weir:*:forecast:*").items()).hasSize(1);
  }

  @Test
  void theApplicationsLogNamesTheStore() {
    assertThat(server.console()).contains("counting in Redis");
  }
}
