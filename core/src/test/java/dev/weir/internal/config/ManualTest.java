package dev.weir.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.yaml.FileText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a reader copies from the manual into a rules file must load as it stands. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern EXAMPLE = Pattern.compile("(?ms)^ *```ya?ml *$(.*?)^ *```");

  @ParameterizedTest
  @MethodSource("examples")
  void everyYamlExampleLoadsWithAllItsLimits(FileText example) {
    Configuration configuration = Configuration.parse(example, Map.of());

    assertThat(configuration.rules().all().isEmpty())
        .as("whether it is without limits")
        .isNotEqualTo(example.text().contains("limits:"));
  }

  static List<Named<FileText>> examples() throws IOException {
    List<Named<FileText>> examples = new ArrayList<>(examplesIn(ROOT.resolve("README.md")));
    try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        examples.addAll(examplesIn(page));
      }
    }
    return examples;
  }

  /** Each is padded with empty lines, so that a mistake is reported at its line in the page. */
  private static List<Named<FileText>> examplesIn(Path page) throws IOException {
    String name = ROOT.relativize(page).toString();
    String text = Files.readString(page);
    return EXAMPLE
        .matcher(text)
        .results()
        .map(
            example -> {
              String padding = text.substring(0, example.start(1)).replaceAll("[^\n]", "");
              return Named.of(
                  name + ":" + (padding.length() + 1),
                  new FileText(name, padding + example.group(1)));
            })
        .toList();
  }
}
