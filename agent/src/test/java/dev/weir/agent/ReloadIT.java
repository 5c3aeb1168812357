package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.agent.Launch.Output;
import dev.weir.agent.programs.Editor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadIT {
  @Test
  void anEditedRateReachesAnAnnotatedMethodAndKeepsItsUsage(@TempDir Path directory)
      throws IOException {
    Path rules = Files.writeString(directory.resolve("weir.yaml"), "limits: {}");

    Output output =
        new Launch(AGENT + "=" + rules)
            .run(Editor.class, rules.toString(), "limits: {edited: {rate: 5/d}}");

    assertThat(output.printed()).containsExactly("2", "3");
    assertThat(output.err()).anyMatch(line -> line.contains("Weir reloaded"));
  }
}
