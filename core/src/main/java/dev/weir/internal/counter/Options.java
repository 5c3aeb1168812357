package dev.weir.internal.counter;

/**
 * A counter, and how it is kept. Times are milliseconds, and zero turns each off.
 *
 * @param id what it is filed under
 */
public record Options(String id, long ttl, long flushEvery, int shards, long cacheFor) {}
