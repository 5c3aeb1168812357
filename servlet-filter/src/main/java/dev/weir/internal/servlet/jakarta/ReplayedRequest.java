package dev.weir.internal.servlet.jakarta;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.internal.rules.request.ContentType;
import dev.weir.internal.servlet.ContainerFormQuirks;
import dev.weir.internal.servlet.FormParser;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request whose bytes Weir has taken from the container, and gives out again. */
final class ReplayedRequest extends InspectedRequest {
  private final ReplayedBody body;
  private final boolean isForm;
  private boolean streamed;
  private @Nullable BufferedReader reader;
  private @Nullable RuntimeException refusal;
  private @Nullable Map<String, List<String>> form;

  ReplayedRequest(
      HttpServletRequest request, ServletResponse response, ReplayedBody body, boolean isForm) {
    super(request, response);
    this.body = body;
    this.isForm = isForm;
  }

  @Override
  public ServletInputStream getInputStream() {
    if (reader != null) {
      throw new IllegalStateException("getReader() has already been called for this request");
    }
    streamed = true;
    return body;
  }

  @Override
  public BufferedReader getReader() {
    if (streamed) {
      throw new IllegalStateException("getInputStream() has already been called for this request");
    }
    if (reader == null) {
      Charset charset =
          Optional.ofNullable(getCharacterEncoding())
              .flatMap(ContentType::named)
              .orElse(ISO_8859_1);
      reader = new BufferedReader(new InputStreamReader(body, charset));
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
    if (refusal != null) {
      throw refusal;
    }
    if (form == null) {
      form = new LinkedHashMap<>();
      if (isForm && body.isUntouched()) {
        readForm(form);
      }
    }
    return form;
  }

  private void readForm(Map<String, List<String>> fields) {
    ContainerFormQuirks quirks = quirks();
    if (quirks.parses(getMethod(), streamed || reader != null)) {
      HttpServletRequest own = unwrapped();
      try {
        new FormParser(quirks, own, own.getServletContext())
            .parse(body.takeForm(), getCharacterEncoding(), fields);
      } catch (RuntimeException e) {
        refusal = quirks.refusesOnce() ? null : e;
        throw e;
      }
    }
  }
}
