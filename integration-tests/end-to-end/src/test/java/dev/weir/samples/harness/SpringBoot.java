package dev.weir.samples.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a Spring Boot fat jar. */
public final class SpringBoot {
  private SpringBoot() {}

  public static Server start(Jvm jvm, Project jar, String... arguments) {
    return start(jvm, jar.path(), arguments);
  }

  public static Server start(Jvm jvm, Path jar, String... arguments) {
    int port = Ports.free();
    List<String> words = new ArrayList<>(List.of("-jar", jar.toString()));
    words.addAll(List.of("--server.address=127.0.0.1", "--server.port=" + port));
    words.addAll(List.of(arguments));
    return new Server(jvm.start(words), port, "Tomcat started on port");
  }

  /** Unpacks it into a jar that has its libraries on the JVM's own class path. */
  public static Path extract(Project jar, Path directory) {
    List<String> words =
        List.of("-jar", jar.path().toString(), "extract", "--destination", directory.toString());
    try (Child tools = new Jvm().option("-Djarmode=tools").start(words)) {
      assertThat(tools.exitCode()).as(tools::err).isZero();
    }
    return directory.resolve(jar.path().getFileName());
  }
}
