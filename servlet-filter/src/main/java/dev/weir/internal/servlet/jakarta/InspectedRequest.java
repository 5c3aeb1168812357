package dev.weir.internal.servlet.jakarta;

import dev.weir.internal.servlet.ContainerFormQuirks;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.UnsupportedEncodingException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request whose body has been read for a key, as the application would have found it. Fields are
 * decoded only when the application asks, so in whichever charset it has set by then.
 */
abstract class InspectedRequest extends HttpServletRequestWrapper {
  private final ServletResponse response;
  private @Nullable String encoding;
  private volatile @Nullable AsyncContext cycle;

  InspectedRequest(HttpServletRequest request, ServletResponse response) {
    super(request);
    this.response = response;
  }

  /** The names of the body's fields. Asked first, or Jetty would parse an unread rest itself. */
  abstract Set<String> fieldNames();

  /** A parameter's values, given those that the container knows. */
  abstract List<String> values(String name, List<String> known);

  /** The charset that the application has set since the body was read. */
  final @Nullable String lateEncoding() {
    return encoding;
  }

  /** A container may ignore this once the body has been read. */
  @Override
  public void setCharacterEncoding(String name) throws UnsupportedEncodingException {
    super.setCharacterEncoding(name);
    encoding = name;
  }

  @Override
  public @Nullable String getCharacterEncoding() {
    return encoding == null ? super.getCharacterEncoding() : encoding;
  }

  @Override
  public @Nullable String getParameter(String name) {
    String[] values = getParameterValues(name);
    return values == null ? null : values[0];
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    boolean inBody = fieldNames().contains(name);
    String[] known = super.getParameterValues(name);
    return inBody
        ? values(name, known == null ? List.of() : List.of(known)).toArray(String[]::new)
        : known;
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    Set<String> inBody = fieldNames();
    Map<String, String[]> parameters = new LinkedHashMap<>(super.getParameterMap());
    inBody.forEach(name -> parameters.put(name, getParameterValues(name)));
    return Collections.unmodifiableMap(parameters);
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(getParameterMap().keySet());
  }

  /**
   * The container would go on with its own request and response, without any wrapper or forward.
   * That request's body is spent, so it is given one that differs only there.
   */
  @Override
  public AsyncContext startAsync() {
    ServletResponse own = response;
    while (own instanceof ServletResponseWrapper wrapper) {
      own = wrapper.getResponse();
    }
    InspectedRequest request = new ResumedRequest(unwrapped(), own, this);
    AsyncContext started = new OriginalCycle(super.startAsync(request, own), request);
    request.cycle = started;
    cycle = started;
    return started;
  }

  @Override
  public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
    cycle = null;
    return super.startAsync(request, response);
  }

  @Override
  public AsyncContext getAsyncContext() {
    // The container throws if there is none.
    AsyncContext current = super.getAsyncContext();
    AsyncContext begunHere = cycle;
    return begunHere == null ? current : begunHere;
  }

  /** Those of the container that serves this request. */
  final ContainerFormQuirks quirks() {
    return ContainerFormQuirks.of(unwrapped(), getServletContext().getServerInfo());
  }

  /** The container's own request. */
  final HttpServletRequest unwrapped() {
    return unwrap(this);
  }

  /** The container's own request within any other. */
  static HttpServletRequest unwrap(HttpServletRequest request) {
    HttpServletRequest own = request;
    while (own instanceof ServletRequestWrapper wrapper
        && wrapper.getRequest() instanceof HttpServletRequest inner) {
      own = inner;
    }
    return own;
  }
}
