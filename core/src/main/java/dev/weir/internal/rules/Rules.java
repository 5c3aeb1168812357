package dev.weir.internal.rules;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.rules.request.Paths;
import dev.weir.internal.support.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The limits in force. */
public final class Rules {
  /** A rule, and the route by which each reading of a path matched it. */
  public record Match(Rule rule, List<Reading> readings)
      implements Function<String, @Nullable String> {
    @Override
    public @Nullable String apply(String name) {
      return variable(name);
    }

    /**
     * The path's value for one of the route's variables.
     *
     * @throws InvalidKeyException if dots give it two, as in {@code /users/alice/../x}
     */
    public @Nullable String variable(String name) {
      String value = readings.get(0).variable(name);
      for (Reading reading : readings.subList(1, readings.size())) {
        String other = reading.variable(name);
        // A value with an encoded slash is counted under its first part, which cannot be varied.
        if (other != null && !other.equals(value) && other.indexOf('/') < 0) {
          throw new InvalidKeyException(400, "The path gives {" + name + "} two different values.");
        }
      }
      return value;
    }
  }

  /** One reading of a path, and a route that it matches. */
  public record Reading(Route route, List<String> path, int lead) {
    @Nullable String variable(String name) {
      return route.variable(name, path, lead);
    }
  }

  private final Map<String, Rule> byName = new LinkedHashMap<>();
  private final Router<Rule> router = new Router<>();
  private final boolean anyLate;

  /** Indexes some rules, whose names differ. */
  public Rules(List<Rule> rules) {
    this.anyLate = rules.stream().anyMatch(rule -> rule.late() && !rule.scope().routes().isEmpty());
    for (Rule rule : rules) {
      byName.put(rule.name(), rule);
      rule.scope().routes().forEach(route -> router.add(route, rule));
    }
  }

  /** All rules, in the order written. */
  public Collection<Rule> all() {
    return byName.values();
  }

  /** Whether any rule for requests reads something that the application provides. */
  public boolean anyLate() {
    return anyLate;
  }

  /** The rule of that name. */
  public Optional<Rule> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** The rule of that name, or an error with the likely one. */
  public Rule require(String name) {
    return named(name)
        .orElseThrow(
            () -> new IllegalArgumentException(Spelling.unknown("limit", name, byName.keySet())));
  }

  /** The rules that apply to any reading of a request's path, each once. */
  public List<Match> matching(String method, Call request) {
    return matching(method, request, Paths.readings(request));
  }

  /** The same, given those readings. */
  public List<Match> matching(String method, Call request, List<List<String>> paths) {
    List<Match> matches = new ArrayList<>(2);
    for (List<String> path : paths) {
      List<Router.Match<Rule>> routes = router.find(method, path, request);
      if (paths.size() == 1) {
        return matchesOf(routes, path);
      }
      for (Router.Match<Rule> found : routes) {
        List<Reading> readings = matchOf(found.target(), matches).readings();
        // A variable is a key, which composing must not change.
        List<String> written = Paths.asWritten(path, paths);
        if (readings.isEmpty()
            || readings.stream().noneMatch(each -> each.path().equals(written))) {
          readings.add(new Reading(found.route(), written, found.lead()));
        }
      }
    }
    return matches;
  }

  @Override
  public String toString() {
    return byName.size() + (byName.size() == 1 ? " limit" : " limits");
  }

  /** A rule's routes are next to each other, and the first of them that matches counts. */
  @SuppressWarnings("ReferenceEquality")
  private static List<Match> matchesOf(List<Router.Match<Rule>> routes, List<String> path) {
    List<Match> matches = new ArrayList<>(routes.size());
    for (int i = 0; i < routes.size(); i++) {
      Router.Match<Rule> found = routes.get(i);
      if (i == 0 || routes.get(i - 1).target() != found.target()) {
        matches.add(
            new Match(found.target(), List.of(new Reading(found.route(), path, found.lead()))));
      }
    }
    return matches;
  }

  /** The rule's match, which is added if there is none. */
  private static Match matchOf(Rule rule, List<Match> matches) {
    for (Match match : matches) {
      if (match.rule().name().equals(rule.name())) {
        return match;
      }
    }
    Match match = new Match(rule, new ArrayList<>(1));
    matches.add(match);
    return match;
  }
}
