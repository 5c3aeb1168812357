package dev.weir.testkit;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * An application on this JVM's class path, processed as Spring Boot's build plug-ins do.
 *
 * @param output has the generated classes and hints
 */
public record SpringAot(Class<?> main, Path output) {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** Generates the application's code, and compiles it. */
  public static SpringAot process(Class<?> main, Path output) {
    String folder = output.toString();
    List<String> processor =
        List.of(
            "org.springframework.boot.SpringApplicationAotProcessor",
            main.getName(),
            folder,
            folder,
            folder,
            "dev.weir",
            "sample");
    try (Child build = java(CLASS_PATH, processor)) {
      if (build.exitCode() != 0) {
        throw new AssertionError(build.out() + build.err());
      }
    }
    List<String> javac =
        new ArrayList<>(List.of("-proc:none", "-parameters", "-cp", classPath(output)));
    try (Stream<Path> files = Files.walk(output)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(javac::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, javac.toArray(String[]::new))
        != 0) {
      throw new AssertionError(errors.toString(StandardCharsets.UTF_8));
    }
    return new SpringAot(main, output);
  }

  /** Starts it from the generated code, with more options for its JVM. */
  public Child start(String... options) {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-Dspring.aot.enabled=true", main.getName()));
    return java(classPath(output), arguments);
  }

  private static String classPath(Path output) {
    return output + File.pathSeparator + CLASS_PATH;
  }

  private static Child java(String classPath, List<String> arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath));
    command.addAll(arguments);
    return Child.start(command, Map.of());
  }
}
