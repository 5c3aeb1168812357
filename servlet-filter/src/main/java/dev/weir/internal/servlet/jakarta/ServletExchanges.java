package dev.weir.internal.servlet.jakarta;

import dev.weir.internal.servlet.Exchange;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** The agent finds this class by its name. */
public final class ServletExchanges implements Exchange.Factory {
  @Override
  public @Nullable Exchange of(Object request, Object response, boolean beforeAuthentication) {
    return request instanceof HttpServletRequest httpRequest
            && response instanceof HttpServletResponse httpResponse
        ? new ServletExchange(httpRequest, httpResponse, beforeAuthentication)
        : null;
  }

  @Override
  public @Nullable Exchange of(Object asyncContext) {
    AsyncContext cycle = (AsyncContext) asyncContext;
    try {
      return of(cycle.getRequest(), cycle.getResponse(), false);
    } catch (IllegalStateException ended) {
      return null;
    }
  }
}
