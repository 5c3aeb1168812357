package dev.weir.internal.rules;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Patterns in which {@code *} stands for any text, each with a value. They share a tree of
 * characters, so one pass over a text tries them all.
 */
final class GlobTrie<V> {
  private final State<V> start = new State<>();

  /** What the patterns end in, so that most texts are dismissed by their last character. */
  private final BitSet endings = new BitSet();

  /** The pattern's value, which is made if the pattern is new. */
  V add(String pattern, Supplier<V> make) {
    State<V> state = start;
    for (int i = 0; i < pattern.length(); i++) {
      state = state.child(pattern.charAt(i));
    }
    endings.set(pattern.charAt(pattern.length() - 1));
    state.value = state.value == null ? make.get() : state.value;
    return state.value;
  }

  /**
   * Hands over the value of each pattern that matches a text which is not empty, and gives the
   * number of steps taken.
   */
  int match(String text, Consumer<V> found) {
    if (!endings.get('*') && !endings.get(text.charAt(text.length() - 1))) {
      return 1;
    }
    // A star that has been reached matches all the rest, so it stays.
    Set<State<V>> stars = new LinkedHashSet<>();
    List<State<V>> states = new ArrayList<>(List.of(start));
    List<State<V>> next = new ArrayList<>();
    int steps = 0;
    for (int i = 0; ; i++) {
      for (State<V> state : states) {
        if (state.star != null) {
          stars.add(state.star);
        }
      }
      states.addAll(stars);
      steps += states.size();
      if (i == text.length() || states.isEmpty()) {
        break;
      }
      List<State<V>> before = states;
      states = after(before, text.charAt(i), next);
      next = before;
    }
    for (State<V> state : states) {
      if (state.value != null) {
        found.accept(state.value);
      }
    }
    return steps;
  }

  private List<State<V>> after(List<State<V>> states, char c, List<State<V>> next) {
    next.clear();
    for (State<V> state : states) {
      State<V> child = state.characters.get(c);
      if (child != null) {
        next.add(child);
      }
    }
    return next;
  }

  /** No star follows a star, since a route has {@code **} only as a whole segment. */
  private static final class State<V> {
    private final Map<Character, State<V>> characters = new HashMap<>();
    private @Nullable State<V> star;
    private @Nullable V value;

    State<V> child(char c) {
      if (c != '*') {
        return characters.computeIfAbsent(c, unused -> new State<>());
      }
      star = star == null ? new State<>() : star;
      return star;
    }
  }
}
