package dev.weir.internal.rules;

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
    Search<T> search = new Search<>(method, path);
    search.visit(root, 0);
    if (search.found.size() > 1) {
      search.found.sort(AS_ADDED);
    }
    return search.found;
  }

  /** The work that {@link #find} does, in a measure that does not depend on the machine. */
  int steps(String method, List<String> path) {
    Search<T> search = new Search<>(method, path);
    search.visit(root, 0);
    return search.steps;
  }

  private static final class Node<T> {
    private final List<Match<T>> matches = new ArrayList<>();
    private final Map<String, Node<T>> literals = new HashMap<>();
    private @Nullable GlobTrie<Node<T>> wildcards;
    private @Nullable Node<T> any;
    private @Nullable Node<T> rest;

    Node<T> child(String segment) {
      if (segment.equals(Route.REST)) {
        rest = rest == null ? new Node<>() : rest;
        return rest;
      }
      if (segment.equals("*") || segment.startsWith("{")) {
        any = any == null ? new Node<>() : any;
        return any;
      }
      if (segment.contains("*")) {
        wildcards = wildcards == null ? new GlobTrie<>() : wildcards;
        return wildcards.add(segment, Node::new);
      }
      return literals.computeIfAbsent(segment, literal -> new Node<>());
    }

    boolean isLeaf() {
      return literals.isEmpty() && wildcards == null && any == null;
    }
  }

  private static final class Search<T> {
    /** It becomes a list of its own only with the second match. */
    private List<Match<T>> found = List.of();

    private final String method;
    private final List<String> path;
    private int steps;

    Search(String method, List<String> path) {
      this.method = method;
      this.path = path;
    }

    private void addIfCovered(Match<T> match) {
      if (!match.route().covers(method)) {
        return;
      }
      if (found.isEmpty()) {
        found = List.of(match);
        return;
      }
      found = found.size() == 1 ? new ArrayList<>(found) : found;
      found.add(match);
    }

    void visit(@Nullable Node<T> node, int depth) {
      if (node == null) {
        return;
      }
      steps++;
      if (node.rest != null) {
        for (int next = node.rest.isLeaf() ? path.size() : depth; next <= path.size(); next++) {
          visit(node.rest, next);
        }
      }
      if (depth == path.size()) {
        steps += node.matches.size();
        for (int i = 0; i < node.matches.size(); i++) {
          addIfCovered(node.matches.get(i));
        }
        return;
      }
      visit(node.literals.get(path.get(depth)), depth + 1);
      visit(node.any, depth + 1);
      if (node.wildcards != null) {
        int taken = node.wildcards.match(path.get(depth), child -> visit(child, depth + 1));
        steps += taken;
      }
    }
  }
}
