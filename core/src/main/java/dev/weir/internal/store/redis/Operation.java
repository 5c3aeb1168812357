package dev.weir.internal.store.redis;

import java.util.List;

/**
 * A call of one function of the script, as operate.lua describes it.
 *
 * @param keys as made by {@link KeyScheme}; all of one subject
 */
public record Operation(
    String module, String function, List<String> keys, List<String> arguments) {}
