package dev.weir.internal.rules;

import dev.weir.internal.text.Glob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the routes that a request matches. They are kept in a tree of segments, so the cost follows
 * the depth of the path and not the number of routes. It is filled first and only read afterwards.
 */
public final class Router<T> {
  /** A route and what it leads to. */
  public record Match<T>(Route route, T target, int order) {}

  private static final Comparator<Match<?>> AS_ADDED = Comparator.comparingInt(Match::order);

  private final Node<T> root = new Node<>();
  private int size;

  /** Adds a route. */
  public void add(Route route, T target) {
    Node<T> node = root;
    for (String segment : route.segments()) {
      node = node.child(segment);
    }
    node.matches.add(new Match<>(route, target, size++));
  }

  /** Every match, in the order in which the routes were added. */
  public List<Match<T>> find(String method, List<String> path) {
    List<Match<T>> found = new ArrayList<>(2);
    root.collect(method, path, 0, found);
    found.sort(AS_ADDED);
    return found;
  }

  private static final class Node<T> {
    private final List<Match<T>> matches = new ArrayList<>();
    private final Map<String, Node<T>> literals = new HashMap<>();
    private final Map<Glob, Node<T>> globs = new HashMap<>();
    private @Nullable Node<T> rest;

    Node<T> child(String segment) {
      if (segment.equals(Route.REST)) {
        rest = rest == null ? new Node<>() : rest;
        return rest;
      }
      String pattern = segment.startsWith("{") ? "*" : segment;
      return pattern.contains("*")
          ? globs.computeIfAbsent(new Glob(pattern), glob -> new Node<>())
          : literals.computeIfAbsent(pattern, literal -> new Node<>());
    }

    void collect(String method, List<String> path, int depth, List<Match<T>> found) {
      if (rest != null) {
        boolean last = rest.literals.isEmpty() && rest.globs.isEmpty();
        for (int next = last ? path.size() : depth; next <= path.size(); next++) {
          rest.collect(method, path, next, found);
        }
      }
      if (depth == path.size()) {
        for (Match<T> match : matches) {
          if (match.route().covers(method)) {
            found.add(match);
          }
        }
        return;
      }
      Node<T> literal = literals.get(path.get(depth));
      if (literal != null) {
        literal.collect(method, path, depth + 1, found);
      }
      for (Map.Entry<Glob, Node<T>> glob : globs.entrySet()) {
        if (glob.getKey().matches(path.get(depth))) {
          glob.getValue().collect(method, path, depth + 1, found);
        }
      }
    }
  }
}
