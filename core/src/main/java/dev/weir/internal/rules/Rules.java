package dev.weir.internal.rules;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The limits in force. */
public final class Rules {
  /** A rule, and the route by which a path matched it. */
  public record Match(Rule rule, Route route, List<String> path) {
    /** The path's value for one of the route's variables. */
    public @Nullable String variable(String name) {
      return route.variable(name, path);
    }
  }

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

  /** The rules that apply to any reading of a request's path, each once. */
  public List<Match> matching(String method, List<List<String>> paths) {
    List<Match> matches = new ArrayList<>(2);
    for (List<String> path : paths) {
      for (Router.Match<Rule> found : router.find(method, path)) {
        if (!has(matches, found.target())) {
          matches.add(new Match(found.target(), found.route(), path));
        }
      }
    }
    return matches;
  }

  @Override
  public String toString() {
    return byName.size() + (byName.size() == 1 ? " limit" : " limits");
  }

  private static boolean has(List<Match> matches, Rule rule) {
    for (Match match : matches) {
      if (match.rule().name().equals(rule.name())) {
        return true;
      }
    }
    return false;
  }
}
