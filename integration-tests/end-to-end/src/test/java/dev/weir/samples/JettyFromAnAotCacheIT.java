package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.AotCache;
import dev.weir.samples.harness.Container;
import dev.weir.samples.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JettyFromAnAotCacheIT {
  @Test
  void anHttpRuleApplies(@TempDir Path directory, @TempDir Path first, @TempDir Path second)
      throws IOException {
    Path rules =
        Files.writeString(
            directory.resolve("weir.yaml"), "limits: {here: {http: /here, rate: 2/h}}");
    AotCache cache = new AotCache(directory);
    try (Server trained = Container.JETTY_12.start(cache.training(), first)) {
      assertThat(trained.get("/shop/here").statuses(3)).containsOnly(200);
      trained.stop();
    }

    try (Server server = Container.JETTY_12.start(cache.running().agent(rules), second)) {
      assertThat(server.get("/shop/here").statuses(3)).containsExactly(200, 200, 429);
      assertThat(server.console()).doesNotContain("Weir failed", "Weir cannot", "not enforce");
    }
  }
}
