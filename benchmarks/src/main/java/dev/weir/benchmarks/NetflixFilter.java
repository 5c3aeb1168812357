package dev.weir.benchmarks;

import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;

/**
 * Netflix's concurrency-limits with its defaults. The parameter {@code limit} is {@code vegas} or
 * {@code gradient2}.
 */
@SuppressWarnings("NullAway.Init") // Tomcat calls init
public final class NetflixFilter implements Filter {
  private Limiter<ServletRequest> limiter;

  /** Tomcat calls this. */
  public NetflixFilter() {}

  @Override
  public void init(FilterConfig config) {
    boolean vegas = config.getInitParameter("limit").equals("vegas");
    limiter =
        SimpleLimiter.newBuilder()
            .limit(vegas ? VegasLimit.newDefault() : Gradient2Limit.newDefault())
            .build();
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Optional<Limiter.Listener> permit = limiter.acquire(request);
    if (permit.isEmpty()) {
      ((HttpServletResponse) response).setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
      return;
    }
    try {
      chain.doFilter(request, response);
    } finally {
      permit.get().onSuccess();
    }
  }
}
