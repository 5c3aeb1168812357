package dev.weir.internal.memory;

import dev.weir.internal.algorithm.Quota;
import dev.weir.internal.algorithm.Tally;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides from tallies on the heap. A decision locks only the tallies that it reads, in the order
 * in which they were made, so decisions on different keys never wait for each other.
 */
public final class MemoryStore {
  private static final Comparator<Tally> LOCK_ORDER =
      Comparator.comparingInt(tally -> tally.lockOrder);

  private final Tables tables;
  private final InstantSource clock;

  /** Makes a store that tracks about {@code maxKeys} keys at most, over all limits. */
  public MemoryStore(int maxKeys, InstantSource clock) {
    this.tables = new Tables(maxKeys, clock);
    this.clock = clock;
  }

  /** The common case of {@link #decide}, which allocates nothing but its verdict. */
  public Verdict acquire(Budget budget, String key, long cost) {
    while (true) {
      Tally tally = tables.open(budget, key, List.of());
      synchronized (tally) {
        if (!Table.isDropped(tally)) {
          long now = clock.millis();
          long used = tally.used(budget.quota(), now);
          long wait = waitFor(tally, budget.quota(), used, cost, now);
          if (wait == 0) {
            tally.charge(budget.quota(), cost, now);
            used += cost;
          }
          noteRefusal(tally, wait, now);
          return verdict(tally, budget, used, wait, now);
        }
      }
    }
  }

  /** Acts on all the claims in one step, and gives a verdict for each. */
  public List<Verdict> decide(Action action, List<Claim> claims) {
    if (action == Action.RESET) {
      claims.forEach(claim -> tables.remove(claim.budget(), claim.key()));
    }
    boolean charging = action == Action.ACQUIRE;
    if (charging && claims.size() == 1) {
      Claim only = claims.get(0);
      return List.of(acquire(only.budget(), only.key(), only.cost()));
    }
    Tally[] tallies = new Tally[claims.size()];
    List<Verdict> verdicts = null;
    while (verdicts == null) {
      for (int i = 0; i < tallies.length; i++) {
        Claim claim = claims.get(i);
        tallies[i] =
            charging
                ? tables.open(claim.budget(), claim.key(), Arrays.asList(tallies))
                : tables.look(claim.budget(), claim.key());
      }
      Tally[] locks = tallies.clone();
      Arrays.sort(locks, LOCK_ORDER);
      verdicts = lockAndDecide(locks, 0, charging, claims, tallies);
    }
    return verdicts;
  }

  /** Drops the keys that have nothing in use. */
  public void sweep() {
    tables.sweep();
  }

  /** The number of keys tracked. */
  public int size() {
    return tables.size();
  }

  /** Gives null if a tally was dropped before it could be locked. */
  private @Nullable List<Verdict> lockAndDecide(
      Tally[] locks, int held, boolean charging, List<Claim> claims, Tally[] tallies) {
    if (held == locks.length) {
      return decideLocked(charging, claims, tallies);
    }
    synchronized (locks[held]) {
      return Table.isDropped(locks[held])
          ? null
          : lockAndDecide(locks, held + 1, charging, claims, tallies);
    }
  }

  private List<Verdict> decideLocked(boolean charging, List<Claim> claims, Tally[] tallies) {
    long now = clock.millis();
    long[] waits = new long[tallies.length];
    boolean allFit = true;
    for (int i = 0; i < tallies.length; i++) {
      Quota quota = claims.get(i).budget().quota();
      waits[i] = waitFor(tallies[i], quota, tallies[i].used(quota, now), claims.get(i).cost(), now);
      allFit &= waits[i] == 0;
    }
    Verdict[] verdicts = new Verdict[tallies.length];
    for (int i = 0; i < tallies.length; i++) {
      Budget budget = claims.get(i).budget();
      if (charging && allFit) {
        tallies[i].charge(budget.quota(), claims.get(i).cost(), now);
      } else if (charging) {
        noteRefusal(tallies[i], waits[i], now);
      }
      verdicts[i] =
          verdict(tallies[i], budget, tallies[i].used(budget.quota(), now), waits[i], now);
    }
    return Arrays.asList(verdicts);
  }

  private static long waitFor(Tally tally, Quota quota, long used, long cost, long now) {
    long target = quota.permits() - cost;
    if (target < 0) {
      return Verdict.NEVER;
    }
    return used <= target ? 0 : tally.timeUntil(quota, target, now);
  }

  private static void noteRefusal(Tally tally, long wait, long now) {
    if (wait != 0 && wait != Verdict.NEVER) {
      tally.refusedUntil = Math.max(tally.refusedUntil, now + wait);
    }
  }

  private static Verdict verdict(Tally tally, Budget budget, long used, long wait, long now) {
    long remaining = Math.max(0, budget.quota().permits() - used);
    long reset = used == 0 ? 0 : tally.timeUntilIdle(budget.quota(), now);
    return new Verdict(budget, remaining, wait, reset, now, false);
  }
}
