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
  private final boolean outbound;

  /**
   * Makes a refusal.
   *
   * @param limitName the limit that refused
   * @param retryAfter the wait until the call would pass, or null if it never can
   */
  public RateLimitExceededException(String limitName, @Nullable Duration retryAfter) {
    this(limitName, retryAfter, false);
  }

  /**
   * Makes a refusal that may be {@link #outbound}.
   *
   * @param limitName the limit that refused
   * @param retryAfter the wait until the call would pass, or null if it never can
   * @param outbound whether the limit guards calls to someone else's API
   */
  public RateLimitExceededException(
      String limitName, @Nullable Duration retryAfter, boolean outbound) {
    super(null, null, false, false);
    this.limitName = Objects.requireNonNull(limitName, "limitName");
    this.retryAfter = retryAfter;
    this.outbound = outbound;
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

  /**
   * Whether the limit guards calls to someone else's API. The application's own client is then not
   * at fault, and should get a 503 rather than a 429.
   */
  public boolean outbound() {
    return outbound;
  }

  @Override
  public String getMessage() {
    return retryAfter == null
        ? "The call costs more than limit \"" + limitName + "\" ever allows"
        : "Limit \"" + limitName + "\" is spent; retry after " + retryAfter.toMillis() + " ms";
  }
}
