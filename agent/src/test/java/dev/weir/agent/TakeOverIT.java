package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.agent.Launch.Output;
import dev.weir.agent.programs.TakingOver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TakeOverIT {
  private static final String RULES =
      """
      limits:
        extra: {methods: '*.TakingOver#alsoInTheAgentsFile', rate: 2/d, key: global}
        both: {methods: '*.TakingOver#inBothFiles', rate: 1/d, key: global}
      """;

  @Test
  void theApplicationsWeirDecidesUntilItIsClosedAndTheAgentKeepsItsOtherLimits(
      @TempDir Path directory) throws IOException {
    Path rules = Files.writeString(directory.resolve("weir.yaml"), RULES);
    Files.createFile(
        Files.createDirectories(directory.resolve("META-INF/weir"))
            .resolve("takes-over-from-agent"));

    Output output =
        new Launch(AGENT + "=" + rules)
            .library(directory.toString())
            .library(System.getProperty("java.class.path"))
            .run(TakingOver.class);

    assertThat(output.printed())
        .containsExactly(
            "placeholder 3",
            "plain 4",
            "also 2",
            "both 6",
            "failed true",
            "listed 1",
            "mended 2",
            "listed 0",
            "cleared 4",
            "closed 4");
    assertThat(output.err())
        .noneMatch(line -> line.contains("does not enforce") && !line.contains("mendedLater"));
  }
}
