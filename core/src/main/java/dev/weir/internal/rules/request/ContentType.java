package dev.weir.internal.rules.request;

import dev.weir.adapter.Call;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a request, or a part of one, says of its body.
 *
 * @param charset empty if it names none, or none that exists
 * @param isClear false if it names two types or two charsets, of which servers take different ones
 */
public record ContentType(String media, Optional<Charset> charset, boolean isClear) {
  private static final String FORM = "application/x-www-form-urlencoded";

  /** Finds whatever some server takes for the parameter, even within another one's value. */
  private static final Pattern CHARSET = Pattern.compile("charset\\s*=[\\s\"']*([\\w.:+-]+)");

  /** Reads the header. */
  public static ContentType of(Call request) {
    return of(request.headers("Content-Type"));
  }

  static ContentType of(List<String> lines) {
    String line = lines.isEmpty() ? "" : lines.get(0).toLowerCase(Locale.ROOT);
    int semicolon = line.indexOf(';');
    String media = (semicolon < 0 ? line : line.substring(0, semicolon)).strip();
    boolean clear =
        (lines.size() < 2 || lines.stream().allMatch(line::equalsIgnoreCase))
            && (media.startsWith(FORM) || !line.contains(FORM));
    Optional<Charset> charset = Optional.empty();
    if (semicolon >= 0) {
      Matcher names = CHARSET.matcher(line.replace("\\", ""));
      for (boolean first = true; clear && names.find(); first = false) {
        Optional<Charset> next = named(names.group(1));
        clear = first || next.equals(charset);
        charset = next;
      }
    }
    return new ContentType(media, charset, clear);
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
    return media.startsWith(FORM);
  }

  /** Whether it has parts. */
  public boolean isMultipart() {
    return media.startsWith("multipart/");
  }

  /** Whether it claims to be JSON. */
  public boolean isJson() {
    return media.endsWith("/json") || media.endsWith("+json");
  }
}
