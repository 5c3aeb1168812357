package dev.weir.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.request.Response;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.text.Quoting;
import java.io.IOException;

/**
 * The 429.
 *
 * @param retryMillis {@link Verdict#NEVER} if waiting cannot help
 */
public record Refusal(String name, long retryMillis) {
  private static final String PROBLEM =
      """
      {"type":"https://iana.org/assignments/http-problem-types#quota-exceeded",\
      "title":"Too Many Requests","status":429,"detail":%s,"violated-policies":[%s]}
      """;

  void send(Response response) throws IOException {
    String detail = "The request costs more than limit '" + name + "' ever allows.";
    if (retryMillis != Verdict.NEVER) {
      long seconds = LimitHeaders.seconds(retryMillis);
      response.setHeader("Retry-After", Long.toString(seconds));
      detail = "Limit '" + name + "' is spent. Retry after " + seconds + " s.";
    }
    response.setHeader("Cache-Control", "no-store");
    String body = PROBLEM.formatted(Quoting.json(detail), Quoting.json(name));
    response.send(429, "application/problem+json", body.getBytes(UTF_8));
  }
}
