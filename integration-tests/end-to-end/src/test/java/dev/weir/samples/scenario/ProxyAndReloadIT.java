package dev.weir.samples.scenario;

import static dev.weir.samples.harness.Nginx.statusFrom;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Container;
import dev.weir.samples.harness.Nginx;
import dev.weir.samples.harness.Server;
import dev.weir.samples.scenario.Installation.Door;
import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Weir as it is deployed: behind nginx, with its rules in a volume that Kubernetes updates. */
@ParameterizedClass
@EnumSource(names = {"FILTER", "AGENT"})
class ProxyAndReloadIT {
  private static final String PAGE = "/shop/free";
  private static final String RULES =
      """
      http:
        trusted-proxies: 127.0.0.1
        forwarded-header: %s
      limits:
        %s:
          http: /free
          rate: %d/h
          algorithm: fixed-window
      """;
  private static final String[] FORGED = {
    "X-Forwarded-For: 192.0.2.1, 127.0.0.1", "Forwarded: for=\"192.0.2.2", "X-Real-IP: 192.0.2.3"
  };

  private static Path volume;
  private static Server server;

  @Parameter Door door;

  @BeforeParameterizedClassInvocation
  static void start(Door door, @TempDir Path directory, @TempDir Path mount) throws IOException {
    volume = mount;
    swap("limits: {}");
    Path rules = Files.createSymbolicLink(mount.resolve("weir.yaml"), Path.of("..data/weir.yaml"));
    server = new Installation(Container.JETTY_12, door).start(directory, rules);
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs several loopback addresses")
  @CsvSource({
    "X-Forwarded-For, $proxy_add_x_forwarded_for",
    "Forwarded, ${earlier_hops}for=\"$remote_addr:$remote_port\";proto=$scheme",
    "X-Real-IP, $remote_addr"
  })
  void eachClientOfNginxHasItsOwnBudgetAndAForgedHeaderGainsNothing(
      String header, String value, @TempDir Path directory) throws IOException {
    swapAndAwait(RULES.formatted(header, "by-" + header, 1), "Weir reloaded");

    try (Nginx nginx = new Nginx(directory, server, header, value)) {
      assertThat(statusFrom("127.0.0.2", nginx.port(), PAGE)).isEqualTo(200);
      assertThat(statusFrom("127.0.0.2", nginx.port(), PAGE)).isEqualTo(429);
      assertThat(statusFrom("127.0.0.2", nginx.port(), PAGE, FORGED)).isEqualTo(429);
      assertThat(statusFrom("127.0.0.2", server.port(), PAGE, FORGED)).isEqualTo(429);
      assertThat(statusFrom("127.0.0.3", nginx.port(), PAGE, FORGED)).isEqualTo(200);
      assertThat(statusFrom("127.0.0.3", nginx.port(), PAGE)).isEqualTo(429);
    }
  }

  @Test
  void aSwappedFileTakesEffectWithUsageKeptAndABrokenOneChangesNothing() throws IOException {
    Request request = server.get(PAGE);
    swapAndAwait(RULES.formatted("X-Real-IP", "raised", 10), "Weir reloaded");
    assertThat(request.statuses(30)).filteredOn(status -> status == 200).hasSize(10);

    swapAndAwait("limits: [", "Weir keeps its old rules");
    assertThat(request.send().refusedBy()).isEqualTo("raised");

    swapAndAwait(RULES.formatted("X-Real-IP", "raised", 15), "Weir reloaded");
    assertThat(request.statuses(6)).containsExactly(200, 200, 200, 200, 200, 429);
  }

  private static void swapAndAwait(String rules, String message) throws IOException {
    long before = timesLogged(message);
    swap(rules);
    Await.until("the log says: " + message, () -> timesLogged(message) > before);
  }

  private static long timesLogged(String message) {
    return server.console().lines().filter(line -> line.contains(message)).count();
  }

  /** The kubelet writes a new directory, and renames a link to it over the old one. */
  private static void swap(String rules) throws IOException {
    Path version = Files.createTempDirectory(volume, "..version");
    Files.writeString(version.resolve("weir.yaml"), rules);
    Path link = Files.createSymbolicLink(volume.resolve("..data_tmp"), version.getFileName());
    Files.move(link, volume.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
  }
}
