package dev.weir.internal.rules;

import org.jspecify.annotations.Nullable;

/**
 * How some work ended.
 *
 * @param status zero for a method
 * @param location where a redirect leads
 */
public record Outcome(int status, @Nullable String location, @Nullable Throwable thrown) {}
