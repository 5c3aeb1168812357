package dev.weir.internal.engine.top;

/**
 * A key as others may know it.
 *
 * @param shown with anything that may be a secret hidden
 */
public record Client(String handle, String shown) {}
