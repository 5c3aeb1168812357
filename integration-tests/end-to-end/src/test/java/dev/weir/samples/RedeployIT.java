package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.Tomcat;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ten deployments in one Tomcat, which has none of its listeners that guard against leaks. */
class RedeployIT {
  private static final int DEPLOYMENTS = 10;

  // The long timeout keeps a busy machine from passing for an outage.
  private static final String AGENT_RULES =
      """
      store:
        timeout: 30s
      limits:
        pages:
          http: /text
          rate: 1000/h
      """;

  @TempDir Path base;
  @AutoClose final RedisServer redis = RedisServer.start();
  @AutoClose Server server;
  Tomcat tomcat;

  @Test
  void theFilterLeavesNoThreadConnectionOrClassLoader() throws IOException {
    start(new Jvm());
    List<String> threads = threads();
    long connections = connections();

    for (int round = 0; round < DEPLOYMENTS; round++) {
      deploy(Project.WAR);
      redis.call("FLUSHALL");
      // On a busy machine the first decisions may miss their deadline and be taken locally.
      Await.until(
          "a request is counted in Redis",
          () ->
              server.get("/app/api/greeting").apiKey(UUID.randomUUID().toString()).send().status()
                      == 200
                  && !redis.call("KEYS", "weir:v1:{??????????????????????}:*").items().isEmpty());
      assertThat(connections()).isGreaterThan(connections);
      undeploy();
    }

    assertNothingIsLeft(threads, connections);
  }

  @Test
  void theAgentKeepsItsCountsAndGainsNoThreadConnectionOrClassLoader() throws IOException {
    start(new Jvm().agent(Files.writeString(base.resolve("weir.yaml"), AGENT_RULES)));
    deploy(Project.REDEPLOY_WAR);
    assertThat(text(0).statuses(2)).containsExactly(200, 429);
    assertThat(redis.call("KEYS", "weir:*:text:*").items()).hasSize(1);
    assertThat(classLoaders()).as("the console's loader and the application's").isEqualTo(2);
    undeploy();
    List<String> threads = threads();
    long connections = connections();

    for (int round = 1; round <= DEPLOYMENTS; round++) {
      deploy(Project.REDEPLOY_WAR);
      assertThat(text(round).statuses(2)).containsExactly(200, 429);
      assertThat(text(0).send().refusedBy()).isEqualTo("text");
      undeploy();
    }

    assertNothingIsLeft(threads, connections);
  }

  private void start(Jvm jvm) throws IOException {
    tomcat = new Tomcat(base);
    tomcat.deploy("tomcat", Project.REDEPLOY_WAR.path());
    // A softly held loader would go when memory ran short, so it is no leak.
    server =
        tomcat.start(
            jvm.variable("WEIR_REDIS", redis.url()).option("-XX:SoftRefLRUPolicyMSPerMB=0"));
  }

  private void deploy(Project war) throws IOException {
    tomcat.deploy("app", war.path());
    console("app");
  }

  private void undeploy() throws IOException {
    Files.delete(base.resolve("webapps/app.war"));
    console("app");
    assertThat(base.resolve("webapps/app")).doesNotExist();
  }

  private void assertNothingIsLeft(List<String> threads, long connections) {
    Await.until("the connections are closed", () -> connections() <= connections);
    try {
      Await.until("the new threads end", () -> threadsBeyond(threads).isEmpty());
    } catch (AssertionError e) {
      throw new AssertionError(threadsBeyond(threads) + " were left beside " + threads, e);
    }
    Await.until(
        "only the console's class loader is left",
        Duration.ofSeconds(10),
        () -> classLoaders() == 1);
    assertThat(server.console()).doesNotContain("SEVERE", "Weir failed");
  }

  private Request text(int phone) {
    return server.get("/app/text?phone=" + phone);
  }

  /** All but those of Tomcat's own pools, which grow as they please. */
  private List<String> threads() {
    return console("threads")
        .lines()
        .filter(name -> !name.matches("(http-nio|Catalina-utility)-.*"))
        .toList();
  }

  /** Goes by name, so that a thread which has ended cannot hide one which has started. */
  private List<String> threadsBeyond(List<String> baseline) {
    List<String> threads = new ArrayList<>(threads());
    baseline.forEach(threads::remove);
    return threads;
  }

  private long connections() {
    return redis.call("CLIENT", "LIST").text().lines().count();
  }

  /** The applications' loaders that survive a full collection. */
  private long classLoaders() {
    return console("live-objects")
        .lines()
        .filter(line -> line.endsWith(".ParallelWebappClassLoader"))
        .mapToLong(line -> Long.parseLong(line.strip().split(" +")[1]))
        .sum();
  }

  private String console(String command) {
    Response answer = server.get("/tomcat/console/" + command).send();
    assertThat(answer.status()).as(answer.body()).isEqualTo(200);
    return answer.body();
  }
}
