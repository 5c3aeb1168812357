package dev.weir.samples.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.release.programs.TwoWindows;
import java.io.File;
import org.junit.jupiter.api.Test;

/** An application that cannot be rebuilt has the last release's annotations under this agent. */
class ReleasedAnnotationsIT {
  @Test
  void anAlgorithmThatWasItsDefaultAppliesOnlyWhereItIsWritten() {
    String agent = "-javaagent:" + Builds.CURRENT.resolve("agent/target/weir-agent.jar");
    String classPath =
        "target/test-classes"
            + File.pathSeparator
            + Builds.released().resolve("annotations/target/classes");

    assertThat(Java.run(agent, "-cp", classPath, TwoWindows.class.getName()))
        .containsExactly("false", "true");
  }
}
