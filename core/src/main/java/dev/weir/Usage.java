package dev.weir;

import java.time.Duration;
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
   * The period of the rate, which tells a plan's rates apart. A calendar's day, week and month are
   * given as 1, 7 and 30 days, however long the present one is. A limit on calls in flight has a
   * period of zero.
   */
  Duration period();

  /**
   * When the whole limit is available again, if nothing else is charged. For a calendar's day, week
   * or month, that is its end, even if nothing is in use.
   */
  Instant resetsAt();
}
