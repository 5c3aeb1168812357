package dev.weir.internal.store.memory;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.algorithm.Quota;
import dev.weir.internal.store.algorithm.Tally;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongUnaryOperator;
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
    this(maxKeys, Long.MAX_VALUE, clock);
  }

  /** Makes one whose keys and their counts also take about {@code maxBytes} of heap at most. */
  public MemoryStore(int maxKeys, long maxBytes, InstantSource clock) {
    this.tables = new Tables(new Capacity(maxKeys, maxBytes), clock);
    this.clock = clock;
  }

  /** The common case of {@link #decide}, which allocates nothing but its verdict. */
  public Verdict acquire(Budget budget, String key, long cost) {
    while (true) {
      Tally tally = tables.open(budget, key, List.of());
      Verdict verdict;
      boolean grown;
      synchronized (tally) {
        if (Table.isDropped(tally)) {
          continue;
        }
        verdict = Ruling.acquire(tally, budget, cost, clock.millis());
        grown = tables.countGrowth(budget, tally);
      }
      if (grown) {
        tables.trim(budget, List.of(tally));
      }
      return verdict;
    }
  }

  /** Acts on all the claims in one step, and gives a verdict for each. */
  public List<Verdict> decide(Action action, List<Claim> claims) {
    if (action == Action.RESET) {
      claims.forEach(claim -> tables.remove(claim.budget(), claim.key()));
    }
    boolean charging =
        action == Action.ACQUIRE || action == Action.CHARGE || action == Action.RENEW;
    if (action == Action.ACQUIRE && claims.size() == 1) {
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
      verdicts = lockAndDecide(locks, 0, action, claims, tallies);
    }
    if (charging && tables.isOverfull()) {
      claims.forEach(claim -> tables.trim(claim.budget(), Arrays.asList(tallies)));
    }
    return verdicts;
  }

  /** The permits that a key has in use. */
  public long used(Budget budget, String key) {
    Tally tally = tables.look(budget, key);
    synchronized (tally) {
      return tally.used(budget.quota(), clock.millis());
    }
  }

  /**
   * Changes the permits that a key has in use, to follow another store.
   *
   * @param untilIdle when that store has nothing in use
   */
  public void setUsed(Budget budget, String key, long untilIdle, LongUnaryOperator change) {
    Tally tally = untilIdle == 0 ? tables.look(budget, key) : tables.openToFollow(budget, key);
    boolean grown;
    synchronized (tally) {
      long now = clock.millis();
      Quota quota = budget.quota();
      tally.setUsed(quota, change.applyAsLong(tally.used(quota, now)), untilIdle, now);
      grown = !Table.isDropped(tally) && tables.countGrowth(budget, tally);
    }
    if (grown) {
      tables.trim(budget, List.of(tally));
    }
  }

  /** The stocks that rules can spend from. */
  public Balances balances() {
    return tables.balances;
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
      Tally[] locks, int held, Action action, List<Claim> claims, Tally[] tallies) {
    if (held == locks.length) {
      List<Verdict> verdicts = Ruling.decide(action, claims, tallies, clock.millis());
      for (int i = 0; i < tallies.length; i++) {
        tables.countGrowth(claims.get(i).budget(), tallies[i]);
      }
      return verdicts;
    }
    synchronized (locks[held]) {
      return Table.isDropped(locks[held])
          ? null
          : lockAndDecide(locks, held + 1, action, claims, tallies);
    }
  }
}
