package dev.weir;

import dev.weir.internal.counting.CounterOptions;
import dev.weir.internal.counting.CounterStore;
import dev.weir.internal.counting.Counters;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.algorithm.Bounds;
import java.time.Duration;
import java.util.Objects;

/**
 * A total for each key, such as views or metered usage, exact over the whole range of a {@code
 * long}. It is immutable, and safe for any number of threads.
 *
 * <p>An operation throws {@link ArithmeticException} and changes nothing if a total would overflow,
 * {@link IllegalStateException} if Redis holds something else under the key, and {@link
 * StoreUnavailableException} if Redis gives no answer. Only a plain counter sees its whole total as
 * it adds: a sharded one finds an overflow when it is read, and a buffered one when it flushes,
 * which logs the loss.
 */
public final class Counter {
  private static final int MAX_SHARDS = 1_024;

  private final Counters counters;
  private final CounterOptions options;
  private final CounterStore totals;

  Counter(Counters counters, CounterOptions options) {
    this.counters = counters;
    this.options = options;
    this.totals = counters.of(options);
  }

  /**
   * Adds a number, which may be negative, and gives the new total. A buffered or sharded counter
   * gives only the part that it knows; {@link #get} has the whole.
   */
  public long add(String key, long delta) {
    return totals.add(stored(key), delta);
  }

  /** The total, which is zero for an unknown key. */
  public long get(String key) {
    return totals.get(stored(key));
  }

  /** Adds one for a member unless it has been counted, and says whether it did. */
  public boolean addOnce(String key, String member) {
    return totals.once(stored(key), Objects.requireNonNull(member, "member"), true);
  }

  /** Undoes {@link #addOnce}, and says whether the member had been counted. */
  public boolean remove(String key, String member) {
    return totals.once(stored(key), Objects.requireNonNull(member, "member"), false);
  }

  /**
   * Sets the total to zero and gives what it was, losing no concurrent addition. For 24 hours, to
   * repeat it under its id gives the same number and drains nothing more. Members stay counted.
   */
  public long drain(String key, String drainId) {
    return totals.drain(stored(key), Objects.requireNonNull(drainId, "drainId"));
  }

  /** The same counter, whose keys vanish this long after their first addition. */
  public Counter expiringAfter(Duration timeToLive) {
    return with(options.withTtl(Bounds.millis("timeToLive", timeToLive)));
  }

  /**
   * The same counter, whose additions gather in this JVM and reach Redis this often, and when the
   * Weir closes. A crash loses what has gathered.
   */
  public Counter buffered(Duration flushEvery) {
    return with(options.withFlushEvery(Bounds.millis("flushEvery", flushEvery)));
  }

  /**
   * The same counter, spread over up to 1,024 slots of a cluster. A reader must use at least as
   * many shards as any writer has.
   */
  public Counter sharded(int shards) {
    if (shards < 1 || shards > MAX_SHARDS) {
      throw new IllegalArgumentException("shards must be from 1 to 1,024, but is " + shards);
    }
    return with(options.withShards(shards));
  }

  /** The same counter, whose {@link #get} may repeat a total for this long. */
  public Counter cachingReads(Duration cacheFor) {
    return with(options.withCacheFor(Bounds.millis("cacheFor", cacheFor)));
  }

  private Counter with(CounterOptions other) {
    return new Counter(counters, other);
  }

  private static String stored(String key) {
    return Keys.of(Objects.requireNonNull(key, "key"));
  }
}
