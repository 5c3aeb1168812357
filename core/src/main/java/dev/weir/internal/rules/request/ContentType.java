package dev.weir.internal.rules.request;

import dev.weir.adapter.Call;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a request says of its body.
 *
 * @param charset empty if it names none, or none that exists
 */
public record ContentType(String media, Optional<Charset> charset) {
  /** Reads the header. */
  public static ContentType of(Call request) {
    List<String> lines = request.headers("Content-Type");
    String[] parts = (lines.isEmpty() ? "" : lines.get(0)).toLowerCase(Locale.ROOT).split(";", -1);
    Optional<Charset> charset = Optional.empty();
    for (String part : parts) {
      if (part.strip().startsWith("charset=")) {
        charset = named(part.substring(part.indexOf('=') + 1).replace("\"", "").strip());
      }
    }
    return new ContentType(parts[0].strip(), charset);
  }

  /** The charset of a name, if there is one. */
  public static Optional<Charset> named(String name) {
    try {
      return Optional.of(Charset.forName(name));
    } catch (IllegalArgumentException unknown) {
      return Optional.empty();
    }
  }

  /** Whether it is an HTML form's usual type. */
  public boolean isForm() {
    return media.startsWith("application/x-www-form-urlencoded");
  }

  /** Whether only the container can take it apart. */
  public boolean isMultipart() {
    return media.startsWith("multipart/");
  }

  /** Whether it claims to be JSON. */
  public boolean isJson() {
    return media.endsWith("/json") || media.endsWith("+json");
  }
}
