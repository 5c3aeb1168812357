package dev.weir.internal.counting;

/**
 * A counter, and how it is kept. Times are milliseconds, and zero turns each off.
 *
 * @param id what it is filed under
 */
public record Options(String id, long ttl, long flushEvery, int shards, long cacheFor) {
  /** A counter with everything turned off. */
  public static Options plain(String id) {
    return new Options(id, 0, 0, 1, 0);
  }

  /** The same with another time to live. */
  public Options withTtl(long other) {
    return new Options(id, other, flushEvery, shards, cacheFor);
  }

  /** The same with another time between flushes. */
  public Options withFlushEvery(long other) {
    return new Options(id, ttl, other, shards, cacheFor);
  }

  /** The same with another number of shards. */
  public Options withShards(int other) {
    return new Options(id, ttl, flushEvery, other, cacheFor);
  }

  /** The same with another time for which reads are repeated. */
  public Options withCacheFor(long other) {
    return new Options(id, ttl, flushEvery, shards, other);
  }
}
