package dev.weir.internal.engine;

import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.Rate;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The permits of one key and one window that Redis has charged, and this instance has yet to hand
 * out. Times are milliseconds of a clock that never steps back.
 */
final class Lease {
  /** A block is at most this part of what is left, so little is stranded near the limit. */
  private static final int SHARE = 8;

  private final AtomicLong permits = new AtomicLong();
  private final AtomicBoolean fetching = new AtomicBoolean();
  private final LimitResult opening;
  private final long asked;
  private final long ends;

  /** What Redis last said is left, outside all leases. */
  private volatile long unleased;

  /** The time from the opening charge until more than that remains. */
  private volatile long refill;

  /** Whether Redis has been silent since, so that it is no use asking for a block. */
  private volatile boolean missed;

  private volatile boolean revoked;

  /** Opens an empty lease on the window of a charge. It ends no later than that window does. */
  Lease(LimitResult charge, long asked) {
    this.opening = charge;
    this.asked = asked;
    this.ends = asked + charge.spec().rate().timeLeftInWindow(charge.resetMillis()) - 1;
    noteUnleased(charge.remaining());
  }

  boolean isAlive(long now) {
    return now < ends;
  }

  /** Notes a reset, which may have wiped the charge for a block that is on its way. */
  void revoke() {
    revoked = true;
  }

  boolean isRevoked() {
    return revoked;
  }

  /** Hands out permits, or gives null if it has too few. */
  @Nullable LimitResult take(LimitSpec spec, long cost, long now) {
    long held;
    do {
      held = permits.get();
      if (held < cost) {
        return null;
      }
    } while (!permits.weakCompareAndSetVolatile(held, held - cost));
    return result(spec, held - cost, now);
  }

  /** Like {@link #take}, but takes nothing. */
  @Nullable LimitResult peek(LimitSpec spec, long cost, long now) {
    long held = permits.get();
    return held < cost ? null : result(spec, held, now);
  }

  /** The permits that it has toward a cost that it cannot cover. It hands them out if asked to. */
  long part(long cost, boolean taking) {
    long held = taking ? permits.getAndUpdate(all -> all - Math.min(all, cost - 1)) : permits.get();
    return Math.min(held, cost - 1);
  }

  /**
   * Redis's answer for the rest of a cost, with what is held here counted as remaining. A part
   * whose window has ended meanwhile is worth nothing, so that request must come again.
   */
  LimitResult complete(LimitResult rest, boolean hasPart, long now) {
    boolean alive = isAlive(now);
    long wait = hasPart && !alive && rest.fits() ? 1 : rest.retryMillis();
    long remaining = Math.min(rest.limit(), rest.remaining() + (alive ? permits.get() : 0));
    return new LimitResult(
        rest.spec(),
        remaining,
        wait,
        rest.resetMillis(),
        rest.refillMillis(),
        rest.at(),
        rest.degraded(),
        null);
  }

  void add(long more) {
    permits.addAndGet(more);
  }

  void noteUnleased(long remaining) {
    Rate rate = opening.spec().rate();
    unleased = remaining;
    refill =
        rate.refillAtCount(
            rate.permits() - remaining, opening.resetMillis(), opening.refillMillis());
    missed = false;
  }

  void missBlock() {
    missed = true;
  }

  /** The size of the block to fetch now, or zero. The caller must then call {@link #fetched}. */
  long startFetch(long fullSize) {
    long size = missed ? 0 : Math.min(fullSize, unleased / SHARE);
    if (size <= 1 || permits.get() > size / 2 || fetching.get() || fetching.getAndSet(true)) {
      return 0;
    }
    // A block may have arrived since the first look.
    if (permits.get() > size / 2) {
      fetched();
      return 0;
    }
    return size;
  }

  void fetched() {
    fetching.set(false);
  }

  private LimitResult result(LimitSpec spec, long held, long now) {
    long age = now - asked;
    long remaining = Math.min(spec.rate().permits(), unleased + held);
    // A weighted window goes on fading, at times that only Redis knows.
    return new LimitResult(
        spec,
        remaining,
        0,
        opening.resetMillis() - age,
        Math.max(1, refill - age),
        opening.at() + age,
        false,
        null);
  }
}
