package dev.weir.internal.agent.http;

import dev.weir.internal.enforce.HttpRateLimiter;
import org.jspecify.annotations.Nullable;

/** The request that each thread is serving. */
public final class RequestScopes {
  @SuppressWarnings("ThreadLocalUsage") // there is one instance
  private final ThreadLocal<@Nullable RequestScope> innermost = new ThreadLocal<>();

  final HttpRateLimiter httpLimiter;

  /** Makes one for requests that pass this gate. */
  public RequestScopes(HttpRateLimiter httpLimiter) {
    this.httpLimiter = httpLimiter;
  }

  /** This thread's innermost visit, or null outside a request. */
  public @Nullable RequestScope current() {
    return innermost.get();
  }

  void setCurrent(@Nullable RequestScope scope) {
    innermost.set(scope);
  }
}
