package dev.weir.samples.harness;

import dev.weir.testkit.Ports;
import java.util.ArrayList;
import java.util.List;

/** Runs a Spring Boot fat jar. */
public final class SpringBoot {
  private SpringBoot() {}

  public static Server start(Jvm jvm, Project jar, String... arguments) {
    int port = Ports.free();
    List<String> words = new ArrayList<>(List.of("-jar", jar.path().toString()));
    words.addAll(List.of("--server.address=127.0.0.1", "--server.port=" + port));
    words.addAll(List.of(arguments));
    return new Server(jvm.start(words), port, "Tomcat started on port");
  }
}
