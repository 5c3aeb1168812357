package dev.weir.internal.servlet.jakarta;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.config.yaml.RulesException;
import dev.weir.internal.enforce.HttpRateLimiter;
import dev.weir.internal.enforce.Passage;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.internal.servlet.Exchange;
import dev.weir.internal.servlet.FilterConfigReader;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The working part of the public filter. */
public final class ThrottlingFilter implements Filter {
  private final Exchange.Factory exchanges = new ServletExchanges();
  private final boolean borrowed;
  private volatile @Nullable WeirRuntime runtime;

  /** Uses the application's throttle or, given none, runs one of its own. */
  public ThrottlingFilter(@Nullable WeirRuntime runtime) {
    this.borrowed = runtime != null;
    this.runtime = runtime;
  }

  @Override
  public void init(FilterConfig config) throws ServletException {
    try {
      if (borrowed) {
        deployment(config).requireNoParams();
      } else {
        FilterConfigReader.Settings settings = deployment(config).read(System.getenv());
        runtime = new WeirRuntime(settings.configuration(), settings.overrides()).withAdminPort();
      }
    } catch (RulesException e) {
      // Tomcat shows why a filter failed only in a log file of its own.
      LOG.error("Weir cannot start. {}", e.getMessage());
      throw new ServletException("Weir cannot start. " + e.getMessage(), e);
    }
    LOG.info("Weir filter {} started: {}", config.getFilterName(), runtime().summary());
    for (Rule rule : runtime().configuration().rules().all()) {
      if (!rule.scope().methods().isEmpty()) {
        LOG.warn("Weir limit \"{}\" names methods, which only the agent can limit", rule.name());
      }
    }
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Exchange exchange = exchanges.of(request, response);
    if (exchange == null || !exchange.dispatch().isLimited()) {
      chain.doFilter(request, response);
      return;
    }
    Passage passage =
        runtime().httpLimiter().admit(exchange, exchange, HttpRateLimiter.Stage.AUTHENTICATED);
    if (passage != Passage.CLOSED) {
      try {
        chain.doFilter((ServletRequest) exchange.original(), response);
      } catch (Throwable thrown) {
        exchange.leave(passage, thrown);
        throw thrown;
      }
      exchange.leave(passage, null);
    }
  }

  @Override
  public void destroy() {
    WeirRuntime running = runtime;
    if (!borrowed && running != null) {
      running.close();
    }
  }

  private WeirRuntime runtime() {
    return Objects.requireNonNull(runtime, "the filter's init has not been called");
  }

  private static FilterConfigReader deployment(FilterConfig config) {
    Map<String, String> params = new HashMap<>();
    for (String name : Collections.list(config.getInitParameterNames())) {
      params.put(name, config.getInitParameter(name));
    }
    ServletContext context = config.getServletContext();
    ClassLoader loader =
        Objects.requireNonNullElse(
            context.getClassLoader(), ThrottlingFilter.class.getClassLoader());
    return new FilterConfigReader(
        config.getFilterName(), params, context::getResourceAsStream, loader);
  }
}
