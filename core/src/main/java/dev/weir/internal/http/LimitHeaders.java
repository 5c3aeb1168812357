package dev.weir.internal.http;

import dev.weir.internal.request.Response;
import dev.weir.internal.store.Verdict;

/** Tells a client where it stands with its tightest limit. */
final class LimitHeaders {
  private static final String REMAINING = "X-RateLimit-Remaining";

  private LimitHeaders() {}

  /** Writes the headers, unless an earlier stage of the request has reported a tighter limit. */
  static void write(Verdict verdict, Response response) {
    String earlier = response.header(REMAINING);
    if (verdict.allowed() && earlier != null && isBelow(earlier, verdict.remaining())) {
      return;
    }
    response.setHeader("X-RateLimit-Limit", Long.toString(verdict.limit()));
    response.setHeader(REMAINING, Long.toString(verdict.remaining()));
    response.setHeader(
        "X-RateLimit-Reset", Long.toString(seconds(verdict.at() + verdict.resetMillis())));
  }

  /** Rounds up, so that a client which waits that long is not early. */
  static long seconds(long millis) {
    return (millis + 999) / 1000;
  }

  private static boolean isBelow(String number, long bound) {
    try {
      return Long.parseLong(number) < bound;
    } catch (NumberFormatException notOurs) {
      return false;
    }
  }
}
