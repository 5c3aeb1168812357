package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.Tomcat;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.http.Request;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two Tomcats that learn of one Redis from WEIR_REDIS alone. */
class SharedLimitIT {
  // The long timeout keeps a busy machine from passing for an outage.
  private static final String RULES =
      """
      store:
        timeout: 30s
      limits:
        pages:
          http: /**
          rate: 3/h
      """;

  // Tomcat prints the stack of each thread left behind, even of one that is just ending.
  private static final String THREAD_LEFT_WAITING = "getTask|takeTask|Thread.sleep|Selector";

  @TempDir Path directory;
  @AutoClose final RedisServer redis = RedisServer.start();

  @Test
  void twoInstancesShareOneLimitThatOutlivesEither() throws IOException {
    try (Server first = start("first");
        Server second = start("second")) {
      assertThat(page(first).send().allowance()).isEqualTo("2 of 3");
      assertThat(page(second).send().allowance()).isEqualTo("1 of 3");
      assertThat(page(first).send().allowance()).isEqualTo("0 of 3");
      assertThat(page(first).send().refusedBy()).isEqualTo("pages");

      first.stop();
      assertThat(page(second).send().refusedBy()).isEqualTo("pages");
      assertThat(first.console())
          .contains("counting in Redis")
          .doesNotContain("counting in memory", "SEVERE")
          .doesNotContainPattern(THREAD_LEFT_WAITING);
    }
  }

  private Server start(String name) throws IOException {
    Tomcat tomcat = new Tomcat(directory.resolve(name));
    tomcat.webApp("site").filter().file("WEB-INF/weir.yaml", RULES);
    return tomcat.start(new Jvm().variable("WEIR_REDIS", redis.url()));
  }

  private static Request page(Server server) {
    return server.get("/site/page.txt");
  }
}
