package dev.weir;

import java.time.Instant;

/**
 * Where a key stands with one rate. It is not meant to be implemented by applications, and may gain
 * methods.
 */
public interface Usage {
  /** The permits in use. They exceed the limit if the key is overdrawn. */
  long used();

  /** The permits of the rate, as {@link Decision#limit} has them. */
  long limit();

  /**
   * When the whole limit is available again, if nothing else is charged. For a calendar's day, week
   * or month, that is its end, even if nothing is in use.
   */
  Instant resetsAt();
}
