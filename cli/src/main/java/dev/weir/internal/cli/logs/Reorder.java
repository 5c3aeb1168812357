package dev.weir.internal.cli.logs;

import dev.weir.internal.cli.formats.Entry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Entries by time. Nearly all come in order, and those only need a queue. */
final class Reorder {
  private final Deque<Entry> inOrder = new ArrayDeque<>();
  private final Queue<Entry> stragglers = new PriorityQueue<>();

  void add(Entry entry) {
    (inOrder.isEmpty() || inOrder.getLast().compareTo(entry) < 0 ? inOrder : stragglers).add(entry);
  }

  int size() {
    return inOrder.size() + stragglers.size();
  }

  /** The time of the first, given that there is one. */
  long earliest() {
    return first().element().time();
  }

  @Nullable Entry poll() {
    return first().poll();
  }

  private Queue<Entry> first() {
    boolean straggler =
        !stragglers.isEmpty()
            && (inOrder.isEmpty() || stragglers.element().compareTo(inOrder.getFirst()) < 0);
    return straggler ? stragglers : inOrder;
  }
}
