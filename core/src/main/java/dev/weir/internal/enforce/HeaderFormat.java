package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Quoting;
import dev.weir.internal.support.RecentNumbers;
import java.util.Map;

/** A set of headers that tell a client where it stands with a limit. */
public enum HeaderFormat {
  X_RATELIMIT("X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset") {
    @Override
    void write(LimitResult result, ResponseHeaders headers) {
      headers.add("X-RateLimit-Limit", RecentNumbers.text(result.limit()));
      headers.add("X-RateLimit-Remaining", Long.toString(result.remaining()));
      headers.add(
          "X-RateLimit-Reset",
          RecentNumbers.text(Durations.wholeSeconds(result.at() + result.resetMillis())));
    }
  },

  /** Later drafts rename the parameters, so each is a format of its own. */
  IETF_DRAFT_10("RateLimit, RateLimit-Policy") {
    @Override
    void write(LimitResult result, ResponseHeaders headers) {
      String name = '"' + Quoting.ascii(PolicyName.of(result.spec().name())) + '"';
      headers.add("RateLimit-Policy", name + ";q=" + result.limit() + measure(result.spec()));
      boolean waiting = !result.allowed() && result.retryable();
      long more = Durations.wholeSeconds(waiting ? result.retryMillis() : result.refillMillis());
      headers.add("RateLimit", name + ";r=" + result.remaining() + ";t=" + more);
    }
  };

  /** Its headers, as a list for {@code Access-Control-Expose-Headers}. */
  final String names;

  HeaderFormat(String names) {
    this.names = names;
  }

  /** Tells the client where it stands, unless it has been told of a tighter limit. */
  static Map<String, String> headers(LimitResult result, HttpSettings http, Call request) {
    if (result.spec().isShadow()
        || result.spec().options().outbound()
        || result.isUnavailable()
        || (http.formats().isEmpty() && result.allowed())) {
      return Map.of();
    }
    AppliedLimits applied = AppliedLimits.of(request);
    long earlier = applied.reported();
    if (result.allowed() && result.remaining() > earlier) {
      return Map.of();
    }
    applied.report(result.remaining());
    ResponseHeaders headers = new ResponseHeaders();
    for (int i = 0; i < http.formats().size(); i++) {
      http.formats().get(i).write(result, headers);
    }
    if (earlier == Long.MAX_VALUE) {
      Cors.expose(http.formats(), request, headers);
    }
    return headers;
  }

  abstract void write(LimitResult result, ResponseHeaders headers);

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
