package dev.weir.internal.config;

import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.yaml.FileText;
import dev.weir.internal.yaml.Mistakes;
import dev.weir.internal.yaml.Section;
import dev.weir.internal.yaml.Value;
import dev.weir.internal.yaml.Variables;
import dev.weir.internal.yaml.YamlTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A rules file, read and checked. */
public final class Configuration {
  static final List<String> KEYS = List.of("store", "limits");

  private final StoreSettings store;
  private final Rules rules;
  private final Map<String, Value> written;

  private Configuration(StoreSettings store, Rules rules, Map<String, Value> written) {
    this.store = store;
    this.rules = rules;
    this.written = written;
  }

  /** No file at all. */
  public static Configuration empty() {
    return of(new Value.Text("", ""));
  }

  /** Reads a file, or throws all its mistakes. */
  public static Configuration parse(FileText file, Map<String, String> environment) {
    return of(YamlTree.parse(file, new Variables(environment)));
  }

  /** Reads settings that have the shape of a file. */
  public static Configuration of(Value root) {
    Mistakes mistakes = new Mistakes();
    Section file = new Section(root, KEYS, mistakes);
    StoreSettings store = StoreSettings.read(file.value("store"), mistakes);
    List<Rule> limits = new ArrayList<>();
    Map<String, Value> written = new HashMap<>();
    for (Value.Entry limit : file.read("limits", Value::entries).orElse(List.of())) {
      String name = limit.key().text();
      written.put(name, limit.value());
      RuleReader.read(name, new Section(limit.value(), RuleReader.KEYS, mistakes))
          .ifPresent(limits::add);
    }
    mistakes.throwIfAny();
    return new Configuration(store, new Rules(limits), written);
  }

  /** The same, with store settings from elsewhere taking precedence. */
  public Configuration under(StoreSettings overrides) {
    return new Configuration(overrides.orElse(store), rules, written);
  }

  /** The {@code store} section. */
  public StoreSettings store() {
    return store;
  }

  /** The {@code limits} section. */
  public Rules rules() {
    return rules;
  }

  /**
   * A limit that is declared in code. What the file says under its name overrides it, key by key.
   */
  public Rule override(String name, Value declared) {
    Mistakes mistakes = new Mistakes();
    Section limit = new Section(declared, RuleReader.KEYS, mistakes);
    if (written.containsKey(name)) {
      limit = new Section(written.get(name), RuleReader.KEYS, mistakes).orElse(limit);
    }
    var rule = RuleReader.read(name, limit);
    mistakes.throwIfAny();
    return rule.orElseThrow();
  }
}
