package dev.weir.benchmarks;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * Sends headers like Weir's and decides nothing, which is the least that a limiter with them can
 * cost.
 */
public final class ConstantHeaders implements Filter {
  /** Tomcat calls this. */
  public ConstantHeaders() {}

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletResponse http = (HttpServletResponse) response;
    http.setHeader("X-RateLimit-Limit", "1000000000");
    http.setHeader("X-RateLimit-Remaining", "999999999");
    http.setHeader("X-RateLimit-Reset", "1800000000");
    chain.doFilter(request, response);
  }
}
