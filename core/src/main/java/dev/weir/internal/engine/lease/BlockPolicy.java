package dev.weir.internal.engine.lease;

import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.Rate;

/**
 * Sizes one lease's blocks to hold what its key uses on this instance in about half a second. A key
 * that is seldom used, or is near its limit, gets none. The lease's lock guards it.
 */
final class BlockPolicy {
  /**
   * With the pause between two returns and the time for which a refusal is cached, this keeps an
   * early refusal under a second.
   */
  static final long LIFETIME_MILLIS = 700;

  /** Demand is measured over this time, and a block is meant to last as long. */
  private static final long SPAN_MILLIS = 500;

  /** A block is at most this part of what is left, so that blocks vanish near the limit. */
  private static final int SHARE = 16;

  /** The next block is fetched when this part of its size is left. */
  private static final int LOW_WATER = 4;

  /** All that this instance has admitted under the lease. */
  private long total;

  // What the total was at two recent times, a span or more apart.
  private long olderTime;
  private long olderTotal;
  private long newerTime;
  private long newerTotal;

  private long shown;
  private long shownUntil;

  BlockPolicy(long now) {
    olderTime = now;
    newerTime = now;
  }

  /** Notes permits that this instance has admitted or, if negative, has taken back. */
  void noteUse(long permits, long now) {
    if (now - newerTime >= SPAN_MILLIS) {
      // After a pause, what came before it says nothing of the demand.
      boolean paused = now - newerTime >= 2 * SPAN_MILLIS;
      olderTime = paused ? now : newerTime;
      olderTotal = paused ? total : newerTotal;
      newerTime = now;
      newerTotal = total;
    }
    total += permits;
    shown += Math.min(0, permits);
  }

  /**
   * The size of the block to fetch now; less than two for none.
   *
   * @param held what the lease still has
   * @param unleased what Redis last said is left, outside all leases
   * @param millisLeft for how long the block could be handed out
   */
  long nextSize(LimitSpec spec, long held, long unleased, long millisLeft, long now) {
    double perMilli = (double) (total - olderTotal) / Math.max(SPAN_MILLIS, now - olderTime);
    long size = Math.min((long) (perMilli * Math.min(SPAN_MILLIS, millisLeft)), unleased / SHARE);
    long largest = spec.options().lease().largest();
    if (held > Math.min(size / LOW_WATER, largest / 2) || wastesRefill(spec.rate(), now)) {
      return 0;
    }
    // It never holds more than it has used, so at most half of what Redis counts can come back.
    return Math.min(Math.min(size, largest), total - held);
  }

  /**
   * The usage to show a caller, given the latest estimate. What other instances return must not
   * look like a budget that grows. A fall by more than half is more than they can return, and so is
   * a reset.
   *
   * @param fallsAt the time at which Redis expects usage to fall by itself
   */
  long shown(long used, long fallsAt, long now) {
    if (used > shown || now >= shownUntil || 2 * used < shown) {
      shown = used;
    }
    shownUntil = fallsAt;
    return shown;
  }

  /** Notes that usage has truly fallen, as by a refund. */
  void forgetShown() {
    shown = 0;
  }

  /**
   * A bucket's block does not drain for a second, so up to that much of the refill is lost. That
   * matters only if it is a real part of the burst, and the key needs much of its refill.
   */
  private boolean wastesRefill(Rate rate, long now) {
    if (rate.refill() == null) {
      return false;
    }
    double refillPerMilli = (double) rate.refill().permits() / rate.period();
    double demandPerMilli = (double) (total - olderTotal) / Math.max(1, now - olderTime);
    return refillPerMilli * 1_000 > rate.permits() / 100.0 && demandPerMilli > refillPerMilli / 4;
  }
}
