package dev.weir.internal.spring.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Keeps what the starter knows of the keys in step with the schema of the rules file. */
class MetadataTest {
  private final JsonNode metadata =
      new ObjectMapper()
          .readTree(new File("src/main/resources/META-INF/spring-configuration-metadata.json"));
  private final JsonNode schema = new ObjectMapper().readTree(new File("../docs/weir.schema.json"));
  private final Map<String, JsonNode> settings = leaves("weir", schema);

  MetadataTest() throws IOException {}

  @Test
  void theMetadataHasEachKeyWithItsDescription() {
    Map<String, JsonNode> described = byName("properties");
    List<String> switches =
        List.of("weir.enabled", "weir.config", "management.health.weir.enabled");
    assertThat(described).containsKeys(switches.toArray(String[]::new));
    switches.forEach(described::remove);

    assertThat(described).containsOnlyKeys(settings.keySet());
    settings.forEach(
        (name, setting) ->
            assertThat(described.get(name).get("description"))
                .isEqualTo(setting.get("description")));
    assertThat(described.get("weir.limits").get("type").asText())
        .isEqualTo("java.util.Map<java.lang.String," + LimitProperties.class.getName() + ">");
  }

  @Test
  void theHintsAreTheSchemasExamples() {
    Map<String, JsonNode> hints = byName("hints");
    settings.values().removeIf(key -> !key.has("examples") || key.at("/examples/0").isBoolean());

    assertThat(hints).containsOnlyKeys(settings.keySet());
    settings.forEach(
        (name, setting) ->
            assertThat(hints.get(name).findValues("value"))
                .containsExactlyElementsOf(setting.get("examples")));
  }

  @Test
  void theStarterKnowsEachKey() {
    settings.remove("weir.limits");

    assertThat(PropertyNames.SETTINGS)
        .map(name -> "weir." + name)
        .containsExactlyInAnyOrderElementsOf(settings.keySet());
    assertThat(schema.at("/properties/limits/additionalProperties/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(PropertyNames.LIMIT_KEYS);
    assertThat(
            schema
                .at("/properties/limits/additionalProperties/properties/when/properties")
                .fieldNames())
        .toIterable()
        .containsExactlyElementsOf(PropertyNames.SECTIONS.get("when"));
    assertThat(schema.at("/properties/http/properties/refusal/properties").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(PropertyNames.SECTIONS.get("refusal"));
  }

  private Map<String, JsonNode> byName(String section) {
    Map<String, JsonNode> entries = new HashMap<>();
    metadata.get(section).forEach(entry -> entries.put(entry.get("name").asText(), entry));
    return entries;
  }

  private static Map<String, JsonNode> leaves(String name, JsonNode node) {
    if (!node.has("properties")) {
      return Map.of(name, node);
    }
    Map<String, JsonNode> leaves = new HashMap<>();
    // A section with an example takes a value in place of its keys.
    if (node.has("examples")) {
      leaves.put(name, node);
    }
    node.get("properties")
        .properties()
        .forEach(key -> leaves.putAll(leaves(name + "." + key.getKey(), key.getValue())));
    return leaves;
  }
}
