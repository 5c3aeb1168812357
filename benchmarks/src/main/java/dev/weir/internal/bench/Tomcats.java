package dev.weir.internal.bench;

import dev.weir.benchmarks.HelloTomcat;
import dev.weir.testkit.Child;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Forks servers that see Weir only through its packaged jars. */
final class Tomcats {
  static final String FILTER_JAR = "servlet-filter/target/weir-servlet-filter-all.jar";

  private Tomcats() {}

  /** A folder for one server's files. */
  static Path folder(String name) throws IOException {
    return Files.createDirectories(Path.of("benchmarks/target/tomcat", name));
  }

  /** The entries of this JVM's class path that match a pattern. */
  static List<String> jars(String pattern) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> entry.matches(".*(" + pattern + ").*"))
        .toList();
  }

  /**
   * Starts one.
   *
   * @param filter none, or a filter's class and then its parameters
   */
  static Child start(
      int port, Path folder, List<String> options, List<String> jars, List<String> filter) {
    String classPath =
        Stream.of(List.of("benchmarks/target/classes"), jars("tomcat-"), jars)
            .flatMap(List::stream)
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms256m",
                "-Xmx256m",
                "-XX:+UseParallelGC"));
    command.addAll(options);
    command.addAll(
        List.of(
            "-cp",
            classPath,
            HelloTomcat.class.getName(),
            String.valueOf(port),
            folder.toString()));
    command.addAll(filter);
    return Child.start(command, Map.of());
  }
}
