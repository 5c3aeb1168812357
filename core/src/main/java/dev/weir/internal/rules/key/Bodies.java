package dev.weir.internal.rules.key;

import static dev.weir.internal.support.Log.LOG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.ContentType;
import dev.weir.internal.support.LogThrottle;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;

/** Reads a request's body, and a JSON field in it. */
final class Bodies {
  private static final LogThrottle NO_BODY_WARNING = LogThrottle.everyMinute();

  private Bodies() {}

  /** The type of the body, which must leave no doubt how the application will read it. */
  static ContentType type(Call request) {
    ContentType type = ContentType.of(request);
    if (!type.isClear()) {
      throw new InvalidKeyException(400, "The request's Content-Type is ambiguous.");
    }
    return type;
  }

  /** A body that looks like JSON is read whatever its type, as some applications do. */
  static List<String> jsonField(InvocationContext invocation, JsonField field) {
    Call request = invocation.request();
    if (request == null || invocation.arguments() != null) {
      return List.of();
    }
    ContentType type = type(request);
    byte[] body = type.isMultipart() ? new byte[0] : read(invocation, request);
    Charset declared = type.charset().orElse(UTF_8);
    String text = new String(body, declared);
    String inUtf8 = declared.equals(UTF_8) ? text : new String(body, UTF_8);
    if (!(type.isJson() || looksLikeJson(text) || looksLikeJson(inUtf8))) {
      return List.of();
    }
    if (declared.name().startsWith("UTF-16") || declared.name().startsWith("UTF-32")) {
      return field.values(text);
    }
    if (inUtf8.indexOf('\ufffd') >= 0 && Charsets.isLaxUtf8(body)) {
      throw new InvalidKeyException(400, "The body is not well-formed UTF-8.");
    }
    return Charsets.inEither(declared, each -> field.values(each.equals(UTF_8) ? inUtf8 : text));
  }

  /** It looks past what a byte order mark or a wide charset leaves before the first character. */
  private static boolean looksLikeJson(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (!Character.isWhitespace(next) && "\0\ufeff\ufffd".indexOf(next) < 0) {
        return next == '{';
      }
    }
    return false;
  }

  /** The bytes of the body; none if the adapter cannot supply them. */
  static byte[] read(InvocationContext invocation, Call request) {
    return read(request, invocation.settings().maxBody());
  }

  /** The same with another bound. */
  static byte[] read(Call request, int most) {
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
