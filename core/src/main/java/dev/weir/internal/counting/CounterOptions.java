package dev.weir.internal.counting;

/**
 * A counter, and how it is kept. Times are milliseconds, and zero turns each off.
 *
 * @param id what it is filed under
 */
public record CounterOptions(String id, long ttl, long flushEvery, int shards, long cacheFor) {
  /** A counter with everything turned off. */
  public static CounterOptions plain(String id) {
    return new CounterOptions(id, 0, 0, 1, 0);
  }

  /** The same with another time to live. */
  public CounterOptions withTtl(long other) {
    return new CounterOptions(id, other, flushEvery, shards, cacheFor);
  }

  /** The same with another time between flushes. */
  public CounterOptions withFlushEvery(long other) {
    return new CounterOptions(id, ttl, other, shards, cacheFor);
  }

  /** The same with another number of shards. */
  public CounterOptions withShards(int other) {
    return new CounterOptions(id, ttl, flushEvery, other, cacheFor);
  }

  /** The same with another time for which reads are repeated. */
  public CounterOptions withCacheFor(long other) {
    return new CounterOptions(id, ttl, flushEvery, shards, other);
  }
}
