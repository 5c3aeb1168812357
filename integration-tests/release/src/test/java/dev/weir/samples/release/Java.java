package dev.weir.samples.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The java command, tuned for JVMs that live for seconds. */
final class Java {
  private static final Path PROGRAM = Path.of(System.getProperty("java.home"), "bin", "java");

  private Java() {}

  static Child start(Object... words) {
    Stream<Object> java = Stream.of(PROGRAM, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    return Child.start(
        Stream.concat(java, Stream.of(words)).map(String::valueOf).toList(), Map.of());
  }

  /** Runs it to a good end, and gives the lines that it printed. */
  static List<String> run(Object... words) {
    try (Child java = start(words)) {
      assertThat(java.exitCode()).as(java.out() + java.err()).isZero();
      assertThat(java.err()).doesNotContain("NoClassDefFoundError", "IllegalAccess");
      return java.out().lines().toList();
    }
  }
}
