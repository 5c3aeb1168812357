package dev.weir.internal.engine.lease;

import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A few permits of a block that threads may take without their lease's lock, for which a hot key's
 * threads would otherwise queue. The lease closes it before it reads or changes anything.
 */
final class Allowance {
  final Block block;
  final long opened;

  private final AtomicLong left;
  private final long size;
  private final LimitResult standing;

  /** Opens one on how the key stands now. */
  Allowance(Block block, long size, LimitResult standing, long now) {
    this.block = block;
    this.left = new AtomicLong(size);
    this.size = size;
    this.standing = standing;
    this.opened = now;
  }

  /** Hands out permits, or gives null if it has too few or was opened under other rules. */
  @SuppressWarnings("ReferenceEquality") // an equal spec only has to take the lock once
  @Nullable LimitResult take(LimitSpec spec, long cost, long now) {
    long before;
    do {
      before = left.get();
      if (before < cost || spec != standing.spec() || now >= block.ends) {
        return null;
      }
    } while (!left.weakCompareAndSetVolatile(before, before - cost));
    return standing.admitting(spec, standing.balance() - (size - before) - cost, now - opened);
  }

  /** Stops handing out, and says how many permits have been taken. */
  long close() {
    return size - left.getAndSet(0);
  }
}
