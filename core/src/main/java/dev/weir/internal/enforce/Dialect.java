package dev.weir.internal.enforce;

import dev.weir.internal.rules.request.Response;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.algorithm.Quota;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Quoting;

/** A set of headers that tell a client where it stands with a limit. */
public enum Dialect {
  X_RATELIMIT("X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset") {
    @Override
    void write(Verdict verdict, Response response) {
      response.setHeader("X-RateLimit-Limit", Long.toString(verdict.limit()));
      response.setHeader("X-RateLimit-Remaining", Long.toString(verdict.remaining()));
      response.setHeader(
          "X-RateLimit-Reset",
          Long.toString(Durations.wholeSeconds(verdict.at() + verdict.resetMillis())));
    }
  },

  /** Later drafts rename the parameters, so each is a dialect of its own. */
  IETF_DRAFT_10("RateLimit, RateLimit-Policy") {
    @Override
    void write(Verdict verdict, Response response) {
      String name = '"' + Quoting.ascii(verdict.budget().name()) + '"';
      response.setHeader(
          "RateLimit-Policy", name + ";q=" + verdict.limit() + measure(verdict.budget()));
      boolean waiting = !verdict.allowed() && verdict.retryable();
      long more = Durations.wholeSeconds(waiting ? verdict.retryMillis() : verdict.refillMillis());
      response.setHeader("RateLimit", name + ";r=" + verdict.remaining() + ";t=" + more);
    }
  };

  /** Its headers, as a list for {@code Access-Control-Expose-Headers}. */
  final String names;

  Dialect(String names) {
    this.names = names;
  }

  abstract void write(Verdict verdict, Response response);

  /** What the permits are of. A bucket's are a burst, which belongs to no window. */
  private static String measure(Budget budget) {
    if (budget.isHeld()) {
      return ";qu=\"concurrent-requests\"";
    }
    Quota quota = budget.quota();
    boolean hasWindow =
        quota.calendar() == null && quota.flow() == null && quota.period() % 1000 == 0;
    return hasWindow ? ";w=" + quota.period() / 1000 : "";
  }
}
