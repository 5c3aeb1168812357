package dev.weir.internal.cli;

import dev.weir.internal.rules.request.Paths;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The part of a URL that a container takes off before the rules see it. */
final class ContextOption {
  @Option(
      names = "--context-path",
      paramLabel = "PATH",
      description = "The application's, such as /shop.")
  private String written = "";

  String path() {
    return Paths.split(written).stream()
        .map(segment -> "/" + segment)
        .collect(Collectors.joining());
  }
}
