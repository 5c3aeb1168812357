package dev.weir.samples.harness;

import dev.weir.annotation.RateLimit;
import dev.weir.testkit.Child;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How to start a JVM, whatever runs in it: its options and its environment. */
public final class Jvm {
  private static final String JAVA_HOME = System.getProperty("java.home");

  // These JVMs live for seconds, so starting fast counts for more than running fast.
  private final List<String> options =
      new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
  private final Map<String, String> environment = new HashMap<>(Map.of("JAVA_HOME", JAVA_HOME));

  /** Adds the agent's flag, without a rules file. */
  public Jvm agent() {
    return option("-javaagent:" + Project.AGENT_JAR.path());
  }

  public Jvm agent(Path rules) {
    return option("-javaagent:" + Project.AGENT_JAR.path() + "=" + rules);
  }

  /** Runs on another JDK than the tests' own. */
  public Jvm on(Path javaHome) {
    return variable("JAVA_HOME", javaHome.toString());
  }

  public Jvm option(String option) {
    options.add(option);
    return this;
  }

  public Jvm variable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Runs a main class that has Weir's annotations on its class path, and no library. */
  public Child run(Class<?> main, String... arguments) {
    String classPath = origin(main) + File.pathSeparator + origin(RateLimit.class);
    List<String> words = new ArrayList<>(List.of("-cp", classPath, main.getName()));
    words.addAll(List.of(arguments));
    return start(words);
  }

  /** Runs the java command with these words after its options. */
  public Child start(List<String> words) {
    Path java = Path.of(environment.get("JAVA_HOME"), "bin", "java");
    List<String> command = new ArrayList<>(List.of(java.toString()));
    command.addAll(options);
    command.addAll(words);
    return Child.start(command, environment);
  }

  private static Path origin(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }
}
