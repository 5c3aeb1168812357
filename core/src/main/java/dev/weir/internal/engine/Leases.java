package dev.weir.internal.engine;

import dev.weir.internal.store.Keys;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The leases of an instance. Keys for which there is no room simply have none. */
final class Leases {
  private static final int MAX_PER_SPEC = 10_000;
  private static final long SWEEP_MILLIS = 1_000;

  private final Map<String, Map<String, Lease>> bySpec = new ConcurrentHashMap<>();
  private final AtomicLong nextSweep = new AtomicLong(Long.MIN_VALUE);

  /** The key's lease, if it has one that is alive. */
  @Nullable Lease find(LimitSpec spec, String key, long now) {
    Map<String, Lease> leases = bySpec.get(spec.id());
    Lease lease = leases == null ? null : leases.get(Keys.brief(key));
    return lease != null && lease.isAlive(now) ? lease : null;
  }

  /**
   * The key's lease, opened if need be on the window of a charge that was asked for then. There is
   * none if that window may have ended: a late block must not join the next window's lease.
   */
  @Nullable Lease open(String key, LimitResult charge, long asked, long now) {
    Lease opened = new Lease(charge, asked);
    if (!opened.isAlive(now)) {
      return null;
    }
    long due = nextSweep.get();
    if (now >= due && nextSweep.compareAndSet(due, now + SWEEP_MILLIS)) {
      bySpec.values().forEach(leases -> leases.values().removeIf(each -> !each.isAlive(now)));
    }
    Map<String, Lease> leases =
        bySpec.computeIfAbsent(charge.spec().id(), id -> new ConcurrentHashMap<>());
    boolean full = leases.size() >= MAX_PER_SPEC;
    return leases.compute(
        Keys.brief(key),
        (brief, old) -> {
          if (old != null && old.isAlive(now)) {
            return old;
          }
          return old != null || !full ? opened : null;
        });
  }

  void drop(LimitSpec spec, String key) {
    Map<String, Lease> leases = bySpec.get(spec.id());
    Lease lease = leases == null ? null : leases.remove(Keys.brief(key));
    if (lease != null) {
      lease.revoke();
    }
  }
}
