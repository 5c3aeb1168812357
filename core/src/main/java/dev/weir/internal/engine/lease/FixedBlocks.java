package dev.weir.internal.engine.lease;

import dev.weir.internal.store.Leasing;
import dev.weir.internal.store.algorithm.Rate;

/** Blocks of the size that the user has chosen, which last as long as their window. */
record FixedBlocks(Leasing leasing) implements BlockPolicy {
  /** A block is at most this part of what is left, so little is stranded near the limit. */
  private static final int SHARE = 8;

  @Override
  public void noteUse(long permits, long now) {}

  @Override
  public long nextSize(Rate rate, long held, long unleased, long millisLeft, long now) {
    long next = Math.min(leasing.size(), unleased / SHARE);
    return held > next / 2 ? 0 : next;
  }

  @Override
  public long shown(long used, long fallsAt, long now) {
    return used;
  }

  @Override
  public void forgetShown() {}
}
