package dev.weir.internal.bench;

import dev.weir.benchmarks.ConstantHeaders;
import dev.weir.testkit.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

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

  Child start(int port) throws IOException {
    Path folder = Tomcats.folder(name());
    List<String> options = List.of();
    if (this == AGENT || this == SILENT_AGENT) {
      options =
          List.of(
              "-javaagent:agent/target/weir-agent.jar="
                  + Files.writeString(folder.resolve("weir.yaml"), rules()));
    }
    return Tomcats.start(
        port, folder, options, this == FILTER ? List.of(Tomcats.FILTER_JAR) : List.of(), filter());
  }

  private String rules() {
    String more = this == SILENT_AGENT ? "http: {headers: none}\n" : "";
    return more + "limits:\n  api:\n    http: /**\n    rate: " + RATE + "\n";
  }

  private List<String> filter() {
    return switch (this) {
      case FILTER -> List.of("dev.weir.servlet.RateLimitFilter", "rate=" + RATE);
      case HEADERS_ALONE -> List.of(ConstantHeaders.class.getName());
      case TOMCAT_FILTER ->
          List.of(
              "org.apache.catalina.filters.RateLimitFilter",
              "bucketDuration=60",
              "bucketRequests=" + LocalLimiter.PERMITS);
      case BARE, AGENT, SILENT_AGENT -> List.of();
    };
  }
}
