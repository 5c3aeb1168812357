package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Container;
import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.samples.programs.WithoutServlets;
import dev.weir.testkit.Child;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The agent says when its {@code http} rules can meet no request, and only then. */
class UnreachedRoutesIT {
  private final Jvm jvm = new Jvm().agent(Project.SCENARIO_RULES.path());

  @Test
  void programWithoutServletsIsToldOfEachHttpLimitAtExit() {
    try (Child program = jvm.run(WithoutServlets.class)) {
      assertThat(program.exitCode()).isZero();
      assertThat(program.err())
          .containsOnlyOnce("WARN Weir does not enforce limit \"by-user\" on its routes")
          .containsOnlyOnce("WARN Weir does not enforce limit \"single\" on its routes")
          .doesNotContain("\"report\" on its routes");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TOMCAT_9", "JETTY_12", "UNDERTOW"})
  void containerThatHasHadNoTrafficGetsNoWarning(Container container, @TempDir Path directory)
      throws IOException {
    try (Server server = container.start(jvm, directory)) {
      server.stop();
      assertThat(server.console()).contains("Weir agent started").doesNotContain("on its routes");
    }
  }
}
