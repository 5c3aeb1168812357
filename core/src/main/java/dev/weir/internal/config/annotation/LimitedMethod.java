package dev.weir.internal.config.annotation;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.ConfigNode;
import dev.weir.internal.config.yaml.YamlTree;
import dev.weir.internal.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A method and the limits that were found for it. It is equal for each deployment of the same
 * class.
 *
 * @param title as in {@code com.shop.Reports#export(String,int)}
 * @param name the method's own
 */
public record LimitedMethod(String title, String name, List<Declared> limits) {
  /**
   * A limit that a method is to have.
   *
   * @param where the annotation's place, for messages
   * @param attributes those that the annotation sets to other than their defaults; none for a rule
   *     in the file
   */
  public record Declared(String name, String where, Optional<Map<String, String>> attributes) {
    /** Gives nothing for a rule that has left the file, or no longer names methods. */
    public Optional<Rule> in(Configuration configuration) {
      return attributes.isEmpty()
          ? configuration.rules().named(name).filter(rule -> !rule.scope().methods().isEmpty())
          : Optional.of(configuration.override(name, asInAFile(attributes.get())));
    }

    /** An attribute is the file's key of the same name: {@code maxWait} is {@code max-wait}. */
    private ConfigNode asInAFile(Map<String, String> written) {
      Map<String, ConfigNode> settings = new HashMap<>();
      written.forEach(
          (attribute, text) -> {
            if (!attribute.equals("name")) {
              String key =
                  attribute.equals("value") ? "rate" : attribute.replaceAll("(?=[A-Z])", "-");
              settings.put(key, YamlTree.setting(where, text));
            }
          });
      return ConfigNode.of(where, settings);
    }
  }
}
