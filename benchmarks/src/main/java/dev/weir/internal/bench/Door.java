package dev.weir.internal.bench;

import dev.weir.benchmarks.ConstantHeaders;
import dev.weir.benchmarks.HelloTomcat;
import dev.weir.testkit.Child;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What stands between Tomcat and its servlet. */
enum Door {
  BARE("Bare Tomcat"),
  FILTER("Tomcat with Weir's filter"),
  AGENT("Tomcat with Weir's agent"),
  SILENT_AGENT("Tomcat with Weir's agent and `headers: none`"),
  TOMCAT_FILTER("Tomcat with its own RateLimitFilter"),
  HEADERS_ALONE("Tomcat with three constant headers, and no limiter");

  private static final String RATE = LocalLimiter.PERMITS + "/min";

  final String title;

  Door(String title) {
    this.title = title;
  }

  boolean sendsHeaders() {
    return this == FILTER || this == AGENT || this == HEADERS_ALONE;
  }

  /** Forks a server that sees Weir only through the packaged jar. */
  Child start(int port) throws IOException {
    Path base = Files.createDirectories(Path.of("benchmarks/target/tomcat", name()));
    List<String> classPath = new ArrayList<>(List.of("benchmarks/target/classes"));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> entry.contains("tomcat-"))
        .forEach(classPath::add);
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms256m",
                "-Xmx256m",
                "-XX:+UseParallelGC"));
    List<String> arguments = new ArrayList<>(List.of(String.valueOf(port), base.toString()));
    if (this == AGENT || this == SILENT_AGENT) {
      String headers = sendsHeaders() ? "" : "http: {headers: none}\n";
      Path rules =
          Files.writeString(
              base.resolve("weir.yaml"),
              headers + "limits:\n  api:\n    http: /**\n    rate: " + RATE + "\n");
      command.add("-javaagent:agent/target/weir-agent.jar=" + rules);
    } else if (this == FILTER) {
      classPath.add("servlet-filter/target/weir-servlet-filter-all.jar");
      arguments.addAll(List.of("dev.weir.servlet.RateLimitFilter", "rate=" + RATE));
    } else if (this == HEADERS_ALONE) {
      arguments.add(ConstantHeaders.class.getName());
    } else if (this == TOMCAT_FILTER) {
      arguments.addAll(
          List.of(
              "org.apache.catalina.filters.RateLimitFilter",
              "bucketDuration=60",
              "bucketRequests=" + LocalLimiter.PERMITS));
    }
    command.addAll(
        List.of("-cp", String.join(File.pathSeparator, classPath), HelloTomcat.class.getName()));
    command.addAll(arguments);
    return Child.start(command, Map.of());
  }
}
