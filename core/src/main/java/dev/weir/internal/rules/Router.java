package dev.weir.internal.rules;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.Paths;
import java.util.ArrayList;
import java.util.Collections;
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
  /**
   * A route and what it leads to.
   *
   * @param lead how many segments the route has before those of the path; negative if it lacks some
   */
  public record Match<T>(Route route, T target, int order, int lead) {}

  private static final Comparator<Match<?>> AS_ADDED = Comparator.comparingInt(Match::order);

  private final Node<T> root = new Node<>();
  private int size;

  /** Adds a route. */
  public void add(Route route, T target) {
    Node<T> node = root;
    int below = route.segments().size();
    for (String segment : route.segments()) {
      node = node.child(segment);
      node.height = Math.max(node.height, --below);
    }
    node.matches.add(new Match<>(route, target, size++, 0));
  }

  /**
   * Every match for one reading of a request's path, in the order in which the routes were added.
   * People copy a route from the address bar or from a controller. So it may also begin with the
   * context path, or leave out the base path.
   */
  public List<Match<T>> find(String method, List<String> path, Call request) {
    Search<T> search = new Search<>(method, path);
    search.visit(root, 0);
    String context = request.contextPath();
    if (!context.isEmpty()) {
      Node<T> node = root;
      for (String segment : Paths.split(context)) {
        node = node == null ? null : node.literals.get(segment);
        search.lead++;
      }
      search.visit(node, 0);
    }
    String basePath = request.basePath();
    List<String> base = basePath.isEmpty() ? List.of() : Paths.split(basePath);
    if (!base.isEmpty() && Collections.indexOfSubList(path, base) == 0) {
      search.lead = -base.size();
      search.visit(root, base.size());
    }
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

    /** The most segments that any route has after this one. */
    private int height;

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
  }

  private static final class Search<T> {
    /** It becomes a list of its own only with the second match. */
    private List<Match<T>> found = List.of();

    private final String method;
    private final List<String> path;
    private int steps;
    private int lead;

    Search(String method, List<String> path) {
      this.method = method;
      this.path = path;
    }

    /**
     * A route that matches in two ways counts once. If its one variable would stand for the base
     * path, which is the same for every request, it is meant as the framework's mapping is.
     */
    private boolean keepsEarlier(Match<T> added) {
      List<Match<T>> others =
          found.stream().filter(earlier -> earlier.order() != added.order()).toList();
      if (others.size() == found.size()) {
        return false;
      }
      if (added.route().hasOnlyVariablesAmongFirst(-lead)) {
        found = new ArrayList<>(others);
        return false;
      }
      return true;
    }

    private void addIfCovered(Match<T> added) {
      if (!added.route().covers(method) || (lead != 0 && keepsEarlier(added))) {
        return;
      }
      Match<T> match =
          lead == 0 ? added : new Match<>(added.route(), added.target(), added.order(), lead);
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
        for (int next = Math.max(depth, path.size() - node.rest.height);
            next <= path.size();
            next++) {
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
