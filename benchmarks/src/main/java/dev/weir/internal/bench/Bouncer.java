package dev.weir.internal.bench;

import dev.weir.benchmarks.NetflixFilter;
import dev.weir.testkit.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What protects a Tomcat from overload. */
enum Bouncer {
  NONE("None"),
  VEGAS("Netflix Vegas"),
  GRADIENT2("Netflix Gradient2"),
  WEIR("Weir");

  private static final String RULES =
      "overload: {key: 'header:X-Tenant', critical: [/shop/checkout]}\n";

  final String title;

  Bouncer(String title) {
    this.title = title;
  }

  Child start(int port) throws IOException {
    Path folder = Tomcats.folder("overload");
    Path rules = Files.writeString(folder.resolve("weir.yaml"), RULES).toAbsolutePath();
    return switch (this) {
      case NONE -> Tomcats.start(port, folder, List.of(), List.of(), List.of());
      case VEGAS, GRADIENT2 ->
          Tomcats.start(
              port,
              folder,
              List.of(),
              Tomcats.jars("concurrency-limits|slf4j"),
              List.of(NetflixFilter.class.getName(), "limit=" + name().toLowerCase(Locale.ROOT)));
      case WEIR ->
          Tomcats.start(
              port,
              folder,
              List.of(),
              List.of(Tomcats.FILTER_JAR),
              List.of("dev.weir.servlet.RateLimitFilter", "config=" + rules));
    };
  }
}
