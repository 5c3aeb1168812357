package dev.weir.testkit.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a server answered. */
public record Response(int status, HttpHeaders headers, String body) {
  private static final Pattern PROBLEM =
      Pattern.compile(
          "\\{.*\"status\":429,\"detail\":\"([^\"]+)\",\"violated-policies\":\\[\"([^\"]+)\"]}");

  /** The value of a header that must be there exactly once. */
  public String header(String name) {
    assertThat(headers.allValues(name)).as("%s in %s", name, this).hasSize(1);
    return headers.allValues(name).get(0);
  }

  public long number(String header) {
    return Long.parseLong(header(header));
  }

  /** X-RateLimit-Remaining and X-RateLimit-Limit, as in "4 of 5". */
  public String allowance() {
    return header("X-RateLimit-Remaining") + " of " + header("X-RateLimit-Limit");
  }

  public boolean hasRateLimitHeaders() {
    return headers.map().keySet().stream().anyMatch(name -> name.matches("(?i)x-ratelimit-.*"));
  }

  /** Checks that this is Weir's 429, the same behind every door, and gives the limit it names. */
  public String refusedBy() {
    assertThat(status).as("the status of %s", this).isEqualTo(429);
    assertThat(header("Cache-Control")).isEqualTo("no-store");
    assertThat(header("Content-Type")).startsWith("application/problem+json");
    assertThat(number("Retry-After")).isPositive();
    assertThat(number("X-RateLimit-Remaining")).isLessThan(number("X-RateLimit-Limit"));
    assertThat(Instant.ofEpochSecond(number("X-RateLimit-Reset")))
        .isBetween(Instant.now().minusSeconds(60), Instant.now().plus(Duration.ofDays(2)));

    Matcher problem = PROBLEM.matcher(body.strip());
    assertThat(problem.matches()).as("%s is a problem that names one limit", body).isTrue();
    assertThat(problem.group(1)).contains(problem.group(2));
    return problem.group(2);
  }
}
