package dev.weir.internal.store;

/**
 * What a request asks of one budget.
 *
 * @param key as made by {@link Keys}
 */
public record Claim(Budget budget, String key, long cost) {}
