package dev.weir.internal.servlet.jakarta;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An asynchronous cycle that the application began with {@code startAsync()}, and Weir with a
 * wrapper. It hides the difference.
 */
final class OriginalCycle implements AsyncContext {
  /** The API's constants would be compiled in, and keep their namespace under the agent. */
  private static final String API = ServletRequest.class.getPackageName();

  private final AsyncContext cycle;

  /** Where {@code dispatch()} leads; null if the container finds the way. */
  private final @Nullable String firstPath;

  /** Given a wrapper, Jetty would add the query a second time, and Undertow follow a forward. */
  OriginalCycle(AsyncContext cycle, InspectedRequest request) {
    this.cycle = cycle;
    this.firstPath =
        switch (request.quirks()) {
          case JETTY -> within(request, request.getRequestURI(), null);
          case UNDERTOW -> beforeAnyDispatch(request);
          case TOMCAT, SPECIFIED -> null;
        };
  }

  @Override
  public void dispatch() {
    if (firstPath == null) {
      cycle.dispatch();
    } else {
      cycle.dispatch(firstPath);
    }
  }

  @Override
  public boolean hasOriginalRequestAndResponse() {
    return true;
  }

  @Override
  public void dispatch(String path) {
    cycle.dispatch(path);
  }

  @Override
  public void dispatch(ServletContext context, String path) {
    cycle.dispatch(context, path);
  }

  @Override
  public ServletRequest getRequest() {
    return cycle.getRequest();
  }

  @Override
  public ServletResponse getResponse() {
    return cycle.getResponse();
  }

  @Override
  public void complete() {
    cycle.complete();
  }

  @Override
  public void start(Runnable task) {
    cycle.start(task);
  }

  @Override
  public void addListener(AsyncListener listener) {
    cycle.addListener(listener);
  }

  @Override
  public void addListener(
      AsyncListener listener, ServletRequest request, ServletResponse response) {
    cycle.addListener(listener, request, response);
  }

  @Override
  public <T extends AsyncListener> T createListener(Class<T> type) throws ServletException {
    return cycle.createListener(type);
  }

  @Override
  public void setTimeout(long millis) {
    cycle.setTimeout(millis);
  }

  @Override
  public long getTimeout() {
    return cycle.getTimeout();
  }

  /** Undertow changes its own request in a dispatch, and keeps what it was in attributes. */
  private static @Nullable String beforeAnyDispatch(HttpServletRequest request) {
    for (String dispatch : List.of(".forward", ".async")) {
      if (request.getAttribute(API + dispatch + ".request_uri") instanceof String uri) {
        return within(request, uri, request.getAttribute(API + dispatch + ".query_string"));
      }
    }
    return within(request, request.getRequestURI(), request.getQueryString());
  }

  /** The target within the application; null if the URI spells the context's path another way. */
  private static @Nullable String within(
      HttpServletRequest request, String uri, @Nullable Object query) {
    String context = request.getContextPath();
    return uri.startsWith(context + "/")
        ? uri.substring(context.length()) + (query == null ? "" : "?" + query)
        : null;
  }
}
