package dev.weir.internal.counting;

/** Hands out ids that no other instance does. */
public interface Ids {
  /** A new id. */
  long next();

  /** Sees to it that this instance's ids, and every segment from now on, lie above a number. */
  void raise(long floor);
}
