package dev.weir.samples.starter.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import dev.weir.testkit.SpringAot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application that Spring AOT has processed, on the JVM. */
class AotIT {
  @TempDir static Path generated;
  @AutoClose static Child jvm;
  static Site site;

  /** The rules file comes after the build, so a Weir that started there would fail it. */
  @BeforeAll
  static void start() throws IOException {
    SpringAot application = SpringAot.process(AotApplication.class, generated);
    Files.writeString(generated.resolve("rules.yaml"), "limits: {page: {http: /page, rate: 3/h}}");
    String port = "" + Ports.free();
    jvm = application.start("-Dserver.port=" + port);
    jvm.await("the server is ready", () -> jvm.out().contains("ready"));
    site = new Site(null, port);
  }

  @Test
  void routesMethodsAndAttemptsAreLimitedThroughAProxyThatTheBuildHasMade() {
    assertThat(jvm.out()).contains("AOT-processed");
    assertThat(generated.resolve(site.get("/page").body().replace('.', '/') + ".class")).exists();
    assertThat(site.statuses(3, "/page")).containsExactly(200, 200, 429);
    assertThat(site.statuses(3, "/text")).containsExactly(200, 200, 429);
    assertThat(Retrying.outcome(site, "async", "ann")).isEqualTo("503 after 2 attempts");
  }

  @Test
  void theHintsNameWhatWeirReads() throws IOException {
    StringBuilder hints = new StringBuilder();
    try (Stream<Path> files = Files.walk(generated)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).toList()) {
        hints.append(Files.readString(file).replaceAll("\\\\[QE]?", ""));
      }
    }

    assertThat(hints.toString())
        .containsPattern("dev/weir/internal/store/redis/\\.?\\*\\.lua")
        .contains(
            "dev/weir/internal/runtime/admin/", "rules.yaml", AotApplication.Order.class.getName());
  }
}
