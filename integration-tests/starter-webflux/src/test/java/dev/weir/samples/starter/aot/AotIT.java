package dev.weir.samples.starter.aot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import dev.weir.testkit.SpringAot;
import dev.weir.testkit.http.Request;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A WebFlux application that Spring AOT has processed, on the JVM. */
class AotIT {
  @Test
  void routesAndMethodsAreLimited(@TempDir Path generated) {
    int port = Ports.free();
    try (Child jvm =
        SpringAot.process(AotApplication.class, generated).start("-Dserver.port=" + port)) {
      jvm.await("the server is ready", () -> jvm.out().contains("ready"));

      assertThat(jvm.out()).contains("AOT-processed");
      for (String path : new String[] {"/page", "/mono", "/plain"}) {
        Request request = new Request("GET", URI.create("http://127.0.0.1:" + port + path));
        assertThat(request.statuses(3)).as(path).containsExactly(200, 200, 429);
      }
    }
  }
}
