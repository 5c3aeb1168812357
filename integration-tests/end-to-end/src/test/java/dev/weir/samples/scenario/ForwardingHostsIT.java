package dev.weir.samples.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Container;
import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Nginx;
import dev.weir.samples.harness.Server;
import dev.weir.samples.scenario.Installation.Door;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The filter and the agent in hosts that act on forwarded headers before Weir sees a request. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs several loopback addresses")
class ForwardingHostsIT {
  private static final String PROXY = "127.0.0.1";
  private static final String RULES =
      """
      http:
        trusted-proxies: 127.0.0.1
        exempt: 10.0.0.0/8
      limits:
        free: {http: /free, rate: 2/d}
      """;
  private static final String VALVE =
      "<Context><Valve className='org.apache.catalina.valves.RemoteIpValve'/></Context>";
  private static final List<Integer> TWO_PASS = List.of(200, 200, 429, 429, 429);

  @ParameterizedTest
  @CsvSource({
    "TOMCAT_9, FILTER",
    "TOMCAT_9, AGENT",
    "TOMCAT_11, FILTER",
    "TOMCAT_11, AGENT",
    "JETTY_12, FILTER",
    "JETTY_12, AGENT",
    "UNDERTOW, FILTER",
    "UNDERTOW, AGENT",
    "SPRING_BOOT_3, FILTER",
    "SPRING_BOOT_4, AGENT"
  })
  void aForgedHopGainsNothing(Container container, Door door, @TempDir Path directory)
      throws IOException {
    try (Server server = start(container, door, directory)) {
      assertThat(five(server, PROXY, "192.0.2.#, 203.0.113.7")).isEqualTo(TWO_PASS);
      assertThat(five(server, PROXY, "10.0.0.1, 203.0.113.8")).isEqualTo(TWO_PASS);
      assertThat(five(server, PROXY, "198.51.100.#")).containsOnly(200);
      assertThat(five(server, "127.0.0.2", "192.0.2.#")).as("past the proxy").isEqualTo(TWO_PASS);

      // The plain filter alone has no way to come before Tomcat's valve.
      boolean hopsLost = container.name().startsWith("TOMCAT") && door == Door.FILTER;
      assertThat(server.console().contains("Weir cannot see the hops")).isEqualTo(hopsLost);
      if (!hopsLost) {
        assertThat(five(server, PROXY, "192.0.2.#, 192.168.0.7")).isEqualTo(TWO_PASS);
      }
      if (door == Door.FILTER) {
        assertThat(server.console())
            .as("a sign that the host's own forwarding is on")
            .containsOnlyOnce("Weir got a forwarded header from 127.0.0.2");
      }
    }
  }

  /** Each kind of host heeds one of these settings. */
  private static Server start(Container container, Door door, Path directory) throws IOException {
    Files.writeString(
        Files.createDirectory(directory.resolve("conf")).resolve("context.xml"), VALVE);
    Jvm jvm =
        new Jvm()
            .option("-Dshop.forwarded=true")
            .option("-Dserver.forward-headers-strategy=framework");
    Path rules = Files.writeString(directory.resolve("weir.yaml"), RULES);
    return door == Door.FILTER
        ? container.startWithFilter(jvm, directory, rules)
        : container.start(jvm.agent(rules), directory);
  }

  /** Sends five requests with these hops, in which # counts from 1 to 5. */
  private static List<Integer> five(Server server, String peer, String hops) throws IOException {
    List<Integer> statuses = new ArrayList<>();
    for (int number = 1; number <= 5; number++) {
      String header = "X-Forwarded-For: " + hops.replace("#", Integer.toString(number));
      statuses.add(Nginx.statusFrom(peer, server.port(), "/shop/free", header));
    }
    return statuses;
  }
}
