package dev.weir.internal.enforce;

import dev.weir.internal.rules.request.Response;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Quoting;

/** A set of headers that tell a client where it stands with a limit. */
public enum HeaderFormat {
  X_RATELIMIT("X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset") {
    @Override
    void write(LimitResult result, Response response) {
      response.setHeader("X-RateLimit-Limit", Long.toString(result.limit()));
      response.setHeader("X-RateLimit-Remaining", Long.toString(result.remaining()));
      response.setHeader(
          "X-RateLimit-Reset",
          Long.toString(Durations.wholeSeconds(result.at() + result.resetMillis())));
    }
  },

  /** Later drafts rename the parameters, so each is a dialect of its own. */
  IETF_DRAFT_10("RateLimit, RateLimit-Policy") {
    @Override
    void write(LimitResult result, Response response) {
      String name = '"' + Quoting.ascii(result.spec().name()) + '"';
      response.setHeader(
          "RateLimit-Policy", name + ";q=" + result.limit() + measure(result.spec()));
      boolean waiting = !result.allowed() && result.retryable();
      long more = Durations.wholeSeconds(waiting ? result.retryMillis() : result.refillMillis());
      response.setHeader("RateLimit", name + ";r=" + result.remaining() + ";t=" + more);
    }
  };

  /** Its headers, as a list for {@code Access-Control-Expose-Headers}. */
  final String names;

  HeaderFormat(String names) {
    this.names = names;
  }

  abstract void write(LimitResult result, Response response);

  /** What the permits are of. A bucket's are a burst, which belongs to no window. */
  private static String measure(LimitSpec spec) {
    if (spec.isConcurrency()) {
      return ";qu=\"concurrent-requests\"";
    }
    Rate rate = spec.rate();
    boolean hasWindow =
        rate.calendar() == null && rate.refill() == null && rate.period() % 1000 == 0;
    return hasWindow ? ";w=" + rate.period() / 1000 : "";
  }
}
