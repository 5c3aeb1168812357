package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.samples.harness.Container;
import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Nginx;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command line, on the logs of a real nginx and of the real Tomcat behind it. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs several loopback addresses")
class ReplayIT {
  private static final int REQUESTS = 150;
  private static final String RULES =
      """
      http:
        trusted-proxies: 127.0.0.1
      limits:
        pages: {http: /free, rate: 9/d}
        logins: {http: /attempt/login, rate: 3/d, count: 403}
      """;
  private static final String CONTEXT_XML =
      """
      <Context>
        <Valve className="org.apache.catalina.valves.AccessLogValve"
            prefix="access.log" rotatable="false" buffered="false"
            pattern='%h %l %u %t "%r" %s %b "%{Referer}i" "%{User-Agent}i" "%{X-Forwarded-For}i"'/>
      </Context>
      """;
  private static final List<String> PATHS =
      List.of(
          "/free",
          "/%66ree;v=1?q=1",
          "/by-ip",
          "/attempt/login?when=now&end=well",
          "/attempt/login?when=now&end=status");

  @TempDir Path tomcatBase;
  @TempDir Path nginxBase;

  @Test
  void aReplayOfEitherLogRefusesWhatTheLiveFilterRefused() throws IOException {
    Path rules = Files.writeString(tomcatBase.resolve("weir.yaml"), RULES);
    List<Path> logs =
        List.of(nginxBase.resolve("access.log"), tomcatBase.resolve("logs/access.log"));
    Map<String, Integer> live = sendTraffic(rules, logs);
    assertThat(live).containsKeys("pages 127.0.0.2", "logins 127.0.0.2");

    for (Path log : logs) {
      JsonNode report = replay(rules, log);
      assertThat(report.get("requests").asInt()).isEqualTo(REQUESTS);
      assertThat(report.get("refused").asInt())
          .isEqualTo(live.values().stream().mapToInt(count -> count).sum());
      assertThat(refusals(report)).as("%s", log).isEqualTo(live);
    }
  }

  /** Gives the refusals by limit and client. */
  private Map<String, Integer> sendTraffic(Path rules, List<Path> logs) throws IOException {
    Files.writeString(
        Files.createDirectory(tomcatBase.resolve("conf")).resolve("context.xml"), CONTEXT_XML);
    Map<String, Integer> refusals = new HashMap<>();
    Random random = new Random(1);
    try (Server tomcat = Container.TOMCAT_9.startWithFilter(new Jvm(), tomcatBase, rules);
        Nginx nginx =
            new Nginx(nginxBase, tomcat, "X-Forwarded-For", "$proxy_add_x_forwarded_for")) {
      for (int i = 0; i < REQUESTS; i++) {
        String client = "127.0.0." + (2 + random.nextInt(1 + random.nextInt(5)));
        String path = PATHS.get(random.nextInt(PATHS.size()));
        long written = logs.get(1).toFile().length();
        if (Nginx.statusFrom(client, nginx.port(), "/shop" + path, "User-Agent: a \"quoted\" one\\")
            == 429) {
          refusals.merge((path.contains("login") ? "logins " : "pages ") + client, 1, Integer::sum);
        }
        // Tomcat logs after it has answered, so the next request could overtake this one.
        Await.until("Tomcat logs the request", () -> logs.get(1).toFile().length() > written);
      }
    }
    return refusals;
  }

  private static JsonNode replay(Path rules, Path log) throws IOException {
    List<String> words =
        List.of(
            "-jar",
            Project.CLI_JAR.path().toString(),
            "replay",
            "--json",
            "--context-path=/shop",
            rules.toString(),
            log.toString());
    try (Child cli = new Jvm().start(words)) {
      assertThat(cli.exitCode()).as(() -> cli.out() + cli.err()).isZero();
      return new ObjectMapper().readTree(cli.out());
    }
  }

  private static Map<String, Integer> refusals(JsonNode report) {
    Map<String, Integer> refusals = new HashMap<>();
    for (JsonNode limit : report.get("limits")) {
      for (JsonNode offender : limit.get("topOffenders")) {
        refusals.put(
            limit.get("limit").asText() + " " + offender.get("client").asText(),
            offender.get("refused").asInt());
      }
    }
    return refusals;
  }
}
