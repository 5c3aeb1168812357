package dev.weir.internal.engine.lease;

import dev.weir.internal.store.Leasing;
import dev.weir.internal.store.algorithm.Rate;

/** How large one lease's blocks are, and how long they last. Its lease's lock guards it. */
interface BlockPolicy {
  /** Makes one for a new lease. */
  static BlockPolicy of(Leasing leasing, long now) {
    return leasing.isAuto() ? new AutoBlocks(now) : new FixedBlocks(leasing);
  }

  /** Notes permits that this instance has admitted or, if negative, has taken back. */
  void noteUse(long permits, long now);

  /**
   * The size of the block to fetch now; less than two for none.
   *
   * @param held what the lease still has
   * @param unleased what Redis last said is left, outside all leases
   * @param millisLeft until the lease ends
   */
  long nextSize(Rate rate, long held, long unleased, long millisLeft, long now);

  /** The setting that it stands for. */
  Leasing leasing();

  /**
   * The usage to show a caller, given the latest estimate.
   *
   * @param fallsAt the time at which Redis expects usage to fall by itself
   */
  long shown(long used, long fallsAt, long now);

  /** Notes that usage has truly fallen, as by a refund. */
  void forgetShown();
}
