package dev.weir.samples.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/**
 * The rules of the last release's samples, tests and manual still load. The command line reads
 * them, since a Weir would connect to the hosts that they name.
 */
class ReleasedRulesIT {
  private static final Path CLI = Builds.CURRENT.resolve(Builds.CLI);
  private static final Pattern EXAMPLE = Pattern.compile("(?ms)^```yaml\n(.*?)^```");

  @ParameterizedTest
  @MethodSource({"files", "examples"})
  void theyLoadWithAllTheirLimits(String rules, @TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("weir.yaml"), rules);
    Map<String, Map<?, ?>> sections = new Yaml().load(rules);

    Map<String, Object> answer =
        new Yaml().load(String.join("\n", Java.run("-jar", CLI, "check", "--json", file)));

    assertThat(answer)
        .containsEntry("errors", List.of())
        .containsEntry("limits", sections.getOrDefault("limits", Map.of()).size());
  }

  /** Those for monitoring are Prometheus's. */
  static List<Named<String>> files() throws IOException {
    List<Named<String>> files =
        released(".yaml").stream()
            .filter(file -> !file.getName().startsWith("docs/monitoring/"))
            .toList();
    assertThat(files).isNotEmpty();
    return files;
  }

  static List<Named<String>> examples() throws IOException {
    List<Named<String>> examples = new ArrayList<>();
    for (Named<String> page : released(".md")) {
      for (Matcher example = EXAMPLE.matcher(page.getPayload()); example.find(); ) {
        long line = page.getPayload().substring(0, example.start(1)).lines().count();
        examples.add(Named.of(page.getName() + ":" + line, rulesOf(example.group(1))));
      }
    }
    assertThat(examples).isNotEmpty();
    return examples;
  }

  /** An application.yml has a rules file under "weir", but for Spring's spelling of a default. */
  private static String rulesOf(String example) {
    return example.startsWith("weir:")
        ? example.substring("weir:".length()).replaceAll("(\\$\\{\\w+:)", "$1-")
        : example;
  }

  /** The text of each of the release's source files whose name ends so. */
  private static List<Named<String>> released(String ending) throws IOException {
    Path root = Builds.released();
    List<Named<String>> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(each -> each.toString().endsWith(ending)).sorted().toList()) {
        String name = root.relativize(file).toString();
        if (!name.contains("target/")) {
          texts.add(Named.of(name, Files.readString(file)));
        }
      }
    }
    return texts;
  }
}
