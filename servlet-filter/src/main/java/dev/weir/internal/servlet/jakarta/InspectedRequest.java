package dev.weir.internal.servlet.jakarta;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletResponse;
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

  /** Left alone, the container would go on with its own request, whose body is spent. */
  @Override
  public AsyncContext startAsync() {
    return startAsync(this, response);
  }
}
