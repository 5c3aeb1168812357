package dev.weir.samples.harness;

import dev.weir.testkit.Ports;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;

/** Runs WireMock's own server, from the jar that its makers publish. */
public final class WireMockStandalone {
  private WireMockStandalone() {}

  /** Starts it on the stubs in the root's {@code mappings} folder. */
  public static Server start(Jvm jvm, Path root) throws URISyntaxException {
    Path jar =
        Path.of(wiremock.Run.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    int port = Ports.free();
    List<String> words =
        List.of(
            "-jar",
            jar.toString(),
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--root-dir=" + root,
            "--disable-banner");
    return new Server(jvm.start(words), port, "port:");
  }
}
