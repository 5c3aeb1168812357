package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.adapter.Refusal;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.support.Durations;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a request or a call may not go on.
 *
 * @param retryMillis {@link LimitResult#NEVER} if waiting cannot help
 */
record RefusalReason(int status, String limit, long retryMillis, String detail) {
  static final int TOO_MANY_REQUESTS = 429;
  static final int UNAVAILABLE = 503;

  /** A limit's refusal. */
  static RefusalReason of(LimitResult result) {
    String limit = result.spec().name();
    if (result.spec().isStock() && !result.degraded()) {
      return new RefusalReason(
          TOO_MANY_REQUESTS,
          limit,
          LimitResult.NEVER,
          "Limit '" + PolicyName.of(limit) + "' has too few credits left.");
    }
    return result.isUnavailable()
        ? new RefusalReason(
            UNAVAILABLE,
            limit,
            result.retryMillis(),
            "Limit '" + PolicyName.of(limit) + "' cannot be checked just now.")
        : spent(limit, result.retryMillis());
  }

  /** A caller whom a limit cannot count. */
  static RefusalReason of(InvalidKeyException problem) {
    return new RefusalReason(
        problem.status(), problem.limit(), LimitResult.NEVER, String.valueOf(problem.getMessage()));
  }

  /** A limit that has too little left. */
  static RefusalReason spent(String limit, long retryMillis) {
    String detail =
        retryMillis == LimitResult.NEVER
            ? "The request costs more than limit '" + PolicyName.of(limit) + "' ever allows."
            : "Limit '"
                + PolicyName.of(limit)
                + "' is spent. Retry after "
                + Durations.wholeSeconds(retryMillis)
                + " s.";
    return new RefusalReason(TOO_MANY_REQUESTS, limit, retryMillis, detail);
  }

  /**
   * The response that says so: a page, if the request's {@code Accept} begins as a browser's does.
   */
  Refusal respond(HttpSettings http, @Nullable Call request) {
    List<String> accepted = request == null ? List.of() : request.headers("Accept");
    return new RefusalResponse(
        this,
        http.refusalFormat(),
        !accepted.isEmpty() && accepted.get(0).startsWith("text/html"),
        request == null ? Map.of() : Cors.allow(http.origins(), request));
  }

  /** Whether waiting can help. */
  boolean retryable() {
    return retryMillis != LimitResult.NEVER;
  }
}
