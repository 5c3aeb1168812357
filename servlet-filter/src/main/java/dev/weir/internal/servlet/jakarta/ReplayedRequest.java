package dev.weir.internal.servlet.jakarta;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.request.ContentType;
import dev.weir.internal.request.UrlEncoded;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request whose body Weir has read, as the application would have found it. The form is decoded
 * only when the application asks, so in whichever charset it has set by then.
 */
final class ReplayedRequest extends HttpServletRequestWrapper {
  private static final int MOST_PARAMETERS = 10_000;

  private final ServletResponse response;
  private final ReplayedBody body;
  private final boolean isForm;
  private @Nullable String encoding;
  private @Nullable BufferedReader reader;
  private @Nullable Map<String, List<String>> form;

  ReplayedRequest(
      HttpServletRequest request, ServletResponse response, ReplayedBody body, boolean isForm) {
    super(request);
    this.response = response;
    this.body = body;
    this.isForm = isForm;
  }

  @Override
  public ServletInputStream getInputStream() {
    return body;
  }

  @Override
  public BufferedReader getReader() {
    if (reader == null) {
      reader = new BufferedReader(new InputStreamReader(body, charset(ISO_8859_1)));
    }
    return reader;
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
    String[] inQuery = super.getParameterValues(name);
    List<String> inForm = form().get(name);
    if (inForm == null) {
      return inQuery;
    }
    return Stream.concat(inQuery == null ? Stream.empty() : Stream.of(inQuery), inForm.stream())
        .toArray(String[]::new);
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    Map<String, String[]> parameters = new LinkedHashMap<>(super.getParameterMap());
    form().keySet().forEach(name -> parameters.put(name, getParameterValues(name)));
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

  private Map<String, List<String>> form() {
    if (form == null) {
      form =
          isForm && (getMethod().equals("POST") || (isJetty() && getMethod().equals("PUT")))
              ? readForm()
              : Map.of();
    }
    return form;
  }

  private Map<String, List<String>> readForm() {
    String text = new String(body.wholeForm(), ISO_8859_1);
    if (text.chars().filter(c -> c == '&').count() > MOST_PARAMETERS) {
      throw new IllegalStateException("the form has more than " + MOST_PARAMETERS + " parameters");
    }
    return UrlEncoded.parse(text, charset(isJetty() ? UTF_8 : ISO_8859_1));
  }

  /** Jetty reads more forms than the specification asks, and in another default charset. */
  private boolean isJetty() {
    return getServletContext().getServerInfo().toLowerCase(Locale.ROOT).startsWith("jetty");
  }

  private Charset charset(Charset usual) {
    String name = getCharacterEncoding();
    return name == null ? usual : ContentType.named(name).orElse(usual);
  }
}
