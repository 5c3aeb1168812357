package dev.weir.internal.servlet.jakarta;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.internal.request.ContentType;
import dev.weir.internal.request.UrlEncoded;
import dev.weir.internal.servlet.FormHabits;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request whose bytes Weir has taken from the container, and gives out again. */
final class ReplayedRequest extends InspectedRequest {
  private static final int MOST_PARAMETERS = 10_000;

  private final ReplayedBody body;
  private final boolean isForm;
  private @Nullable BufferedReader reader;
  private @Nullable Map<String, List<String>> form;

  ReplayedRequest(
      HttpServletRequest request, ServletResponse response, ReplayedBody body, boolean isForm) {
    super(request, response);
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

  @Override
  Set<String> fieldNames() {
    return form().keySet();
  }

  @Override
  List<String> values(String name, List<String> inQuery) {
    return Stream.concat(inQuery.stream(), form().getOrDefault(name, List.of()).stream()).toList();
  }

  /** Code that has read a form as bytes, as Spring does for a PUT, adds the parameters itself. */
  private Map<String, List<String>> form() {
    if (form == null) {
      FormHabits habits = FormHabits.of(getServletContext().getServerInfo());
      form =
          isForm && habits.parses(getMethod()) && body.isUntouched()
              ? readForm(charset(habits.usualCharset()))
              : Map.of();
    }
    return form;
  }

  private Map<String, List<String>> readForm(Charset charset) {
    String text = new String(body.wholeForm(), ISO_8859_1);
    if (text.chars().filter(c -> c == '&').count() > MOST_PARAMETERS) {
      throw new IllegalStateException("the form has more than " + MOST_PARAMETERS + " parameters");
    }
    return UrlEncoded.parse(text, charset);
  }

  private Charset charset(Charset usual) {
    String name = getCharacterEncoding();
    return name == null ? usual : ContentType.named(name).orElse(usual);
  }
}
