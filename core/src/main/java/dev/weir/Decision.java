package dev.weir;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one request. It is safe for any number of threads. It is not meant to be
 * implemented by applications, and may gain methods.
 *
 * <p>Where several limits were asked, the numbers are those of the tightest: the one that makes a
 * refused request wait longest, or else the one with the least remaining.
 */
public interface Decision {
  /** Whether the request may go on. A refused request has been charged nothing. */
  boolean allowed();

  /**
   * The permits of the limit. For a token bucket that is its burst, and for a leaky bucket its
   * burst and the caller whose turn it is. It is {@link Long#MAX_VALUE} for a key that is not
   * limited.
   */
  long limit();

  /** The permits left after this decision. */
  long remaining();

  /** False if the request can never pass, because it costs more than a whole limit. */
  boolean retryable();

  /**
   * The shortest wait after which the same request would pass, if nothing else is charged. It is
   * zero for a request that is allowed or not {@link #retryable}.
   */
  Duration retryAfter();

  /** The wait until the whole limit is available again, if nothing else is charged. */
  Duration resetAfter();

  /**
   * Whether a limit was decided by its {@link OnOutage outage policy}, because Redis gave no answer
   * in time.
   */
  boolean degraded();

  /**
   * Ends a call that a {@link Limit#concurrency} limit has allowed. It does nothing for any other
   * decision, or when called again. A decision that is lost is released once it is collected.
   */
  void release();

  /**
   * Replaces the cost that was charged, as an estimate, with the actual one. The difference is
   * refunded, or charged even if that overdraws the key. Only the first call counts, and it may
   * come from any thread. It does nothing for a refusal, or for a concurrency limit. It waits for
   * Redis only if the call that made this decision did.
   *
   * @throws IllegalArgumentException if the cost is not from 0 to 10^12
   */
  void settle(long actual);

  /**
   * Ends the call as {@link #release} does, and reports its outcome to a limit that has {@code
   * count}. If that outcome is not counted, the charge is refunded; if it is, it can lead to a ban.
   * Without this the charge stays, and leads to none. So it does if the error is a {@link
   * java.util.concurrent.CancellationException}, which leaves the outcome unknown. Only the first
   * report counts.
   *
   * @param status the HTTP status that the outcome amounts to, such as 401; zero for none. Only a
   *     limit that also has {@code http} can count statuses
   * @param error what the work has thrown, if anything
   */
  void complete(int status, @Nullable Throwable error);
}
