package dev.weir.internal.rules.key;

import static dev.weir.internal.support.Log.LOG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.ContentType;
import dev.weir.internal.rules.request.UrlEncoded;
import dev.weir.internal.support.LogThrottle;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads the values of a field from a request's body. */
final class Bodies {
  private static final LogThrottle NO_BODY_WARNING = LogThrottle.everyMinute();

  private Bodies() {}

  /** All that {@code getParameterValues} could give the application, the query's included. */
  static List<String> formField(InvocationContext invocation, String name) {
    Call request = invocation.request();
    if (request == null) {
      return List.of();
    }
    ContentType type = ContentType.of(request);
    // By the time a method is called, the body is the application's.
    byte[] body =
        type.isForm() && invocation.arguments() == null ? body(invocation, request) : new byte[0];
    if (body.length == 0) {
      return parsedByServer(request, name);
    }
    String form = new String(body, ISO_8859_1);
    List<String> values = new ArrayList<>(UrlEncoded.values(request.query(), name, UTF_8));
    values.addAll(inEitherCharset(type, charset -> UrlEncoded.values(form, name, charset)));
    return values;
  }

  private static List<String> parsedByServer(Call request, String name) {
    try {
      List<String> values = request.parameters(name);
      return values.isEmpty() ? UrlEncoded.values(request.query(), name, UTF_8) : values;
    } catch (RuntimeException e) {
      throw new InvalidKeyException(400, "The request's parameters could not be read.");
    }
  }

  /** A body that looks like JSON is read whatever its type, as some applications do. */
  static List<String> jsonField(InvocationContext invocation, JsonField field) {
    Call request = invocation.request();
    if (request == null || invocation.arguments() != null) {
      return List.of();
    }
    ContentType type = ContentType.of(request);
    byte[] body = type.isMultipart() ? new byte[0] : body(invocation, request);
    String text = new String(body, type.charset().orElse(UTF_8)).replace("\ufeff", "").strip();
    boolean looksLikeJson = text.replaceAll("[\0\ufffd]", "").stripLeading().startsWith("{");
    if (text.isEmpty() || !(type.isJson() || looksLikeJson)) {
      return List.of();
    }
    return isWide(type)
        ? field.values(text)
        : inEitherCharset(type, charset -> field.values(new String(body, charset)));
  }

  /**
   * An application may honour the declared charset or insist on UTF-8. If both make sense, both
   * values count, so that declaring other charsets does not make other keys.
   */
  private static List<String> inEitherCharset(
      ContentType type, Function<Charset, List<String>> reader) {
    List<String> usual = reader.apply(UTF_8);
    Charset declared = type.charset().orElse(UTF_8);
    if (declared.equals(UTF_8)) {
      return usual;
    }
    List<String> values = new ArrayList<>(reader.apply(declared));
    usual.stream().filter(value -> value.indexOf('\ufffd') < 0).forEach(values::add);
    return values;
  }

  private static boolean isWide(ContentType type) {
    return type.charset().filter(charset -> charset.name().matches("UTF-(16|32).*")).isPresent();
  }

  private static byte[] body(InvocationContext invocation, Call request) {
    int most = invocation.settings().maxBody();
    byte[] body;
    try {
      body = request.body(most);
    } catch (IOException e) {
      throw new InvalidKeyException(400, "The request's body could not be read.");
    } catch (UnsupportedOperationException e) {
      if (NO_BODY_WARNING.due()) {
        LOG.warn("Weir treats form: and json: values as missing: {}", e.getMessage());
      }
      return new byte[0];
    }
    if (body == null) {
      throw new InvalidKeyException(413, "The request's body is larger than " + most + " bytes.");
    }
    return body;
  }
}
