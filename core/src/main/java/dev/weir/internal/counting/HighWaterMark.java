package dev.weir.internal.counting;

import org.jspecify.annotations.Nullable;

/** What this instance knows of one run in Redis, whichever size of segment it was learned with. */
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

  /** Others may soon carry Redis past the mark again, so a setback is kept until a floor is set. */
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
