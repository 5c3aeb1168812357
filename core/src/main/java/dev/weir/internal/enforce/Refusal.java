package dev.weir.internal.enforce;

import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.support.Durations;

/**
 * Why a request or a call may not go on.
 *
 * @param retryMillis {@link LimitResult#NEVER} if waiting cannot help
 */
public record Refusal(int status, String limit, long retryMillis, String detail) {
  static final int TOO_MANY_REQUESTS = 429;
  static final int UNAVAILABLE = 503;

  /** A limit's refusal. */
  public static Refusal of(LimitResult result) {
    String limit = result.spec().name();
    if (result.spec().isStock() && !result.degraded()) {
      return new Refusal(
          TOO_MANY_REQUESTS,
          limit,
          LimitResult.NEVER,
          "Limit '" + limit + "' has too few credits left.");
    }
    return result.isUnavailable()
        ? new Refusal(
            UNAVAILABLE,
            limit,
            result.retryMillis(),
            "Limit '" + limit + "' cannot be checked just now.")
        : spent(limit, result.retryMillis());
  }

  /** A caller whom a limit cannot count. */
  public static Refusal of(String limit, InvalidKeyException problem) {
    return new Refusal(
        problem.status(), limit, LimitResult.NEVER, String.valueOf(problem.getMessage()));
  }

  /** A limit that has too little left. */
  public static Refusal spent(String limit, long retryMillis) {
    String detail =
        retryMillis == LimitResult.NEVER
            ? "The request costs more than limit '" + limit + "' ever allows."
            : "Limit '"
                + limit
                + "' is spent. Retry after "
                + Durations.wholeSeconds(retryMillis)
                + " s.";
    return new Refusal(TOO_MANY_REQUESTS, limit, retryMillis, detail);
  }

  /** Whether waiting can help. */
  public boolean retryable() {
    return retryMillis != LimitResult.NEVER;
  }
}
