package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.agent.Launch.Output;
import dev.weir.agent.programs.Misspelt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MisspeltIT {
  private static final String MISTAKE =
      "Misspelt$Order: unknown property \"phoen\"; did you mean \"phone\"?";

  @Test
  void aMisspeltPropertyIsAnErrorAsTheClassLoadsAndFailsEachCall(@TempDir Path directory)
      throws IOException {
    String rules = "limits: {named: {methods: '*.Misspelt#named', rate: 2/d, key: arg:0.phoen}}";
    Path file = Files.writeString(directory.resolve("weir.yaml"), rules);

    Output output = new Launch(AGENT + "=" + file).run(Misspelt.class);

    assertThat(output.printed()).hasSize(4).endsWith("2");
    assertThat(output.out().subList(0, 3)).allMatch(line -> line.endsWith(MISTAKE));
    assertThat(output.err().subList(1, output.err().indexOf("main has begun")))
        .hasSize(2)
        .allMatch(line -> line.startsWith("ERROR") && line.endsWith(MISTAKE));
  }
}
