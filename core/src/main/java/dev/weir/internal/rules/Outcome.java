package dev.weir.internal.rules;

import org.jspecify.annotations.Nullable;

/**
 * How some work ended, as far as that is known.
 *
 * @param status zero for a method, and for a request that got no response
 * @param location where a redirect leads
 * @param abandoned whether its caller left first, so that nobody saw how it would have ended
 */
public record Outcome(
    int status, @Nullable String location, @Nullable Throwable thrown, boolean abandoned) {

  /** That of work which has run to its end. */
  public Outcome(int status, @Nullable String location, @Nullable Throwable thrown) {
    this(status, location, thrown, false);
  }
}
