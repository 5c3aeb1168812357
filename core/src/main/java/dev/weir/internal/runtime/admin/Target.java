package dev.weir.internal.runtime.admin;

import java.util.Optional;

/**
 * One key that an operator has named.
 *
 * @param key what the store is asked about
 * @param local what this server's memory has it under, if that is known
 * @param value its first value, unless only its handle is known
 */
record Target(
    String handle, String shown, String key, Optional<String> local, Optional<String> value) {}
