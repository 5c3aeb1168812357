package dev.weir.internal.rules.key;

/**
 * The key that a caller is counted under.
 *
 * @param value as people know it, the first of several; empty for a caller who lacks the key
 * @param key as the stores know it
 */
public record ResolvedKey(String value, String key) {}
