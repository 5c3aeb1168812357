package dev.weir.internal.rules;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The limits in force. */
public final class Rules {
  private final Map<String, Rule> byName = new LinkedHashMap<>();
  private final Router<Rule> router = new Router<>();

  /** Indexes some rules, whose names differ. */
  public Rules(List<Rule> rules) {
    for (Rule rule : rules) {
      byName.put(rule.name(), rule);
      rule.scope().routes().forEach(route -> router.add(route, rule));
    }
  }

  /** All rules, in the order written. */
  public Collection<Rule> all() {
    return byName.values();
  }

  /** The rule of that name. */
  public Optional<Rule> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** The rules that apply to a request, each once. */
  public List<Rule> matching(String method, String path) {
    List<Rule> rules = new ArrayList<>(2);
    for (Router.Match<Rule> match : router.find(method, Route.split(path))) {
      if (!rules.contains(match.target())) {
        rules.add(match.target());
      }
    }
    return rules;
  }
}
