package dev.weir.samples.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** The two folders that hold Weir's source and jars. */
final class Builds {
  static final Path CURRENT = Path.of("../..").toAbsolutePath().normalize();
  static final String BUNDLED_FILTER = "servlet-filter/target/weir-servlet-filter-all.jar";
  static final String CLI = "cli/target/weir-cli.jar";

  private Builds() {}

  /** The last release. If scripts/test has not built it yet, this does. */
  static synchronized Path released() {
    try {
      Process script =
          new ProcessBuilder(CURRENT.resolve("scripts/released").toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(script.getInputStream().readAllBytes(), UTF_8).strip();
      assertThat(script.onExit().join().exitValue()).as(output).isZero();
      return Path.of(output.substring(output.lastIndexOf('\n') + 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
