package dev.weir.annotation;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Thrown in place of running a method whose limit is spent.
 *
 * <p>It is immutable, and so safe for any number of threads. It has no stack trace, to keep a flood
 * of refusals cheap.
 */
public final class RateLimitExceededException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String limitName;
  private final @Nullable Duration retryAfter;

  /**
   * Makes a refusal.
   *
   * @param limitName the limit that refused
   * @param retryAfter the wait until the call would pass, or null if it never can
   */
  public RateLimitExceededException(String limitName, @Nullable Duration retryAfter) {
    super(null, null, false, false);
    this.limitName = Objects.requireNonNull(limitName, "limitName");
    this.retryAfter = retryAfter;
  }

  /** The name of the limit that refused the call. */
  public String limitName() {
    return limitName;
  }

  /** The wait until the same call would pass; zero when it is not {@link #retryable}. */
  public Duration retryAfter() {
    return retryAfter == null ? Duration.ZERO : retryAfter;
  }

  /** False when waiting cannot help, as when the call costs more than the whole limit. */
  public boolean retryable() {
    return retryAfter != null;
  }

  @Override
  public String getMessage() {
    return retryAfter == null
        ? "The call costs more than limit \"" + limitName + "\" ever allows"
        : "Limit \"" + limitName + "\" is spent; retry after " + retryAfter.toMillis() + " ms";
  }
}
