package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.testkit.Child;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The program that scripts/demo runs once it has built the sample. */
class DemoIT {
  @Test
  void theDemoShowsRequestsTurningIntoRefusalsAndStopsItsServerWhenInterrupted() {
    List<String> words =
        List.of(Project.DEMO.path().toString(), Project.root().toString(), "serve", "");
    try (Child demo = new Jvm().start(words)) {
      demo.await("the demo is serving", () -> demo.out().contains("Ctrl-C"));
      List<ProcessHandle> servers =
          ProcessHandle.of(demo.pid()).orElseThrow().descendants().toList();
      demo.signal("TERM");
      demo.exitCode();

      assertThat(demo.out())
          .containsSubsequence("counting in memory", " 200 ", " 429 ", "retry-after: ");
      assertThat(servers).hasSize(1).noneMatch(ProcessHandle::isAlive);
    }
  }
}
