package dev.weir.internal.store;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Bounds;

/**
 * Whether instances take a limit's permits from Redis in blocks, which follow each key's traffic.
 *
 * @param largest the most permits in a block; zero if the limit is not leased
 * @param isBlock marks the request for one block, and for its return
 */
public record Leasing(long largest, boolean isBlock) {
  public static final Leasing NONE = new Leasing(0, false);
  public static final Leasing AUTO = of(Bounds.MAX_COUNT);
  public static final Leasing BLOCK = new Leasing(Bounds.MAX_COUNT, true);

  /** Blocks of up to so many permits. */
  public static Leasing of(long largest) {
    return new Leasing(Bounds.count("lease", largest), false);
  }

  /** Throws if an algorithm could not be leased without admitting too much. */
  void check(Algorithm algorithm) {
    if (largest > 0
        && !algorithm.hasWindows()
        && algorithm != Algorithm.ROLLING_WINDOW
        && algorithm != Algorithm.TOKEN_BUCKET) {
      throw new IllegalArgumentException(
          "a lease needs rolling-window, fixed-window, weighted-window or token-bucket, not "
              + algorithm);
    }
  }
}
