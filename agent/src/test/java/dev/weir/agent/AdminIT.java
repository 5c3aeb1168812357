package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.agent.Launch.Output;
import dev.weir.agent.programs.Greeter;
import dev.weir.agent.programs.SelfWatching;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminIT {
  @TempDir Path directory;

  private Launch listeningOn(int port) throws IOException {
    String rules = "admin: {listen: %d}\nlimits: {idle: {rate: 1/s}}".formatted(port);
    return new Launch(AGENT + "=" + Files.writeString(directory.resolve("weir.yaml"), rules));
  }

  @Test
  void theAgentServesAnnotatedLimitsLeavesLoggingAloneAndLetsMainExit() throws IOException {
    int port = Ports.free();

    Output output = listeningOn(port).run(SelfWatching.class, Integer.toString(port));

    assertThat(output.printed())
        .contains("true 2", "OwnLogging")
        .anyMatch(line -> line.contains("</script>"))
        .anyMatch(line -> line.matches("weir_decisions_total.*Greeter.*\"allowed\"} 2"))
        .anyMatch(line -> line.matches("\\{.*Greeter[^\"]*\", ?\"rule\": ?\\{.*"));
  }

  @Test
  void aPortInUseIsALoggedError() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      Output output = listeningOn(taken.getLocalPort()).run(Greeter.class);

      assertThat(output.printed()).containsExactly("true 2");
      assertThat(output.err())
          .anyMatch(
              line ->
                  line.contains(
                      "cannot open its admin page at http://127.0.0.1:" + taken.getLocalPort()));
    }
  }
}
