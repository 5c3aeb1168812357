package dev.weir.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.OnOutage;
import dev.weir.internal.rules.key.KeyResolver;
import dev.weir.internal.rules.key.Normalization;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.support.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

class SchemaTest {
  static Stream<Arguments> sections() {
    return Stream.of(
        Arguments.of("", Configuration.KEYS),
        Arguments.of("store", StoreSettings.KEYS),
        Arguments.of("store sentinel", RedisReader.SENTINEL_KEYS),
        Arguments.of("http", HttpReader.KEYS),
        Arguments.of("http refusal", RefusalReader.KEYS),
        Arguments.of("admin", AdminReader.KEYS),
        Arguments.of("overload", OverloadReader.KEYS),
        Arguments.of("limits *", RuleReader.KEYS),
        Arguments.of("limits * when", ConditionReader.KEYS));
  }

  @ParameterizedTest
  @MethodSource("sections")
  void theSchemaHasExactlyTheKeysThatTheParserReads(String path, List<String> keys)
      throws IOException {
    assertThat(child(at(path), "properties").keySet()).containsExactlyInAnyOrderElementsOf(keys);
  }

  static Stream<Arguments> keywords() {
    return Stream.of(
        Arguments.of("algorithm", List.of(Algorithm.choices())),
        Arguments.of("key", List.of(ValueExtractor.Kind.values())),
        Arguments.of("normalize", List.of(Normalization.values())),
        Arguments.of("on-missing-key", List.of(KeyResolver.IfMissing.values())),
        Arguments.of("on-outage", List.of(OnOutage.values())));
  }

  @ParameterizedTest
  @MethodSource("keywords")
  void itOffersEveryKeyword(String key, List<?> choices) throws IOException {
    assertThat((List<?>) at("limits * " + key).get("examples"))
        .map(example -> example.toString().replace(":", ""))
        .containsExactlyElementsOf(
            choices.stream().map(choice -> Spelling.keyword(choice.toString())).toList());
  }

  private static Map<String, Object> at(String path) throws IOException {
    Map<String, Object> node =
        new Yaml().load(Files.readString(Path.of("../docs/weir.schema.json")));
    for (String step : path.isEmpty() ? new String[0] : path.split(" ")) {
      node =
          step.equals("*")
              ? child(node, "additionalProperties")
              : child(child(node, "properties"), step);
    }
    return node;
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> child(Map<String, Object> node, String name) {
    return (Map<String, Object>) node.get(name);
  }
}
