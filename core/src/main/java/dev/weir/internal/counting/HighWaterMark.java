package dev.weir.internal.counting;

import org.jspecify.annotations.Nullable;

/** How far this instance has seen one range of ids advance in Redis, with any segment size. */
final class HighWaterMark {
  private volatile long seen;
  private volatile long floor;
  private volatile @Nullable String setback;

  /** The highest id that Redis is known to have reached. It must never fall below this. */
  long seen() {
    return seen;
  }

  /** What the ids that this instance hands out must lie above. */
  long floor() {
    return floor;
  }

  synchronized void reach(long id) {
    seen = Math.max(seen, id);
  }

  synchronized void raise(long above) {
    setback = above >= seen ? null : setback;
    floor = Math.max(floor, above);
    reach(above);
  }

  /**
   * Notes that Redis has lost writes. That is remembered until a floor is set, because other
   * instances may soon carry Redis past the mark again.
   */
  IllegalStateException fellBack(String problem) {
    setback = problem;
    return new IllegalStateException(problem);
  }

  void check() {
    String problem = setback;
    if (problem != null) {
      throw new IllegalStateException(problem);
    }
  }
}
