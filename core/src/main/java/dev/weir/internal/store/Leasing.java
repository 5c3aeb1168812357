package dev.weir.internal.store;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Bounds;

/**
 * Whether instances take a limit's permits from Redis in blocks, and how.
 *
 * @param size the most permits in a block of the fixed kind
 */
public record Leasing(Kind kind, long size) {
  public static final Leasing NONE = new Leasing(Kind.NONE, 0);
  public static final Leasing AUTO = new Leasing(Kind.AUTO, 0);
  public static final Leasing AUTO_BLOCK = new Leasing(Kind.AUTO_BLOCK, 0);

  /** The ways to lease. */
  public enum Kind {
    NONE,
    /** Blocks of a size that the user has chosen, which are kept until their window ends. */
    FIXED,
    /** Blocks that follow each key's traffic, and whose unused permits soon go back. */
    AUTO,
    /** Marks the request for one such block, and for its return. */
    AUTO_BLOCK
  }

  /** Blocks of up to so many permits. */
  public static Leasing of(long size) {
    return new Leasing(Kind.FIXED, Bounds.count("lease", size));
  }

  /** Whether permits that are charged now may soon be returned. */
  public boolean isAuto() {
    return kind == Kind.AUTO || kind == Kind.AUTO_BLOCK;
  }

  /** Throws if an algorithm could not be leased this way without admitting too much. */
  void check(Algorithm algorithm) {
    if (kind == Kind.FIXED && !algorithm.hasWindows()) {
      throw new IllegalArgumentException(
          "a lease ends with its window, so it needs fixed-window or weighted-window, not "
              + algorithm
              + (algorithm == Algorithm.TOKEN_BUCKET
                  ? "; a token-bucket can have lease: auto"
                  : ""));
    }
    if (isAuto() && !algorithm.hasWindows() && algorithm != Algorithm.TOKEN_BUCKET) {
      throw new IllegalArgumentException(
          "lease: auto needs fixed-window, weighted-window or token-bucket, not " + algorithm);
    }
  }
}
