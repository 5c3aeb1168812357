package dev.weir.internal.cli.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The backslash escapes that nginx, Apache and Tomcat write. */
final class Escapes {
  private static final Pattern ESCAPE =
      Pattern.compile("((?:\\\\x\\p{XDigit}{2})++)|\\\\u(\\p{XDigit}{4})|\\\\([\\\\\"bfnrtv])");

  private Escapes() {}

  /**
   * The text that was escaped. Bytes are read as UTF-8, and a backslash that starts no escape
   * stays.
   */
  static String decode(String text) {
    return text.indexOf('\\') < 0 ? text : replace(text, Escapes::meaning);
  }

  /**
   * Mends a line of JSON in which nginx has escaped bytes its own way, which JSON does not have.
   */
  static String asJson(String line) {
    return line.contains("\\x") ? replace(line, Escapes::inJson) : line;
  }

  /** Like {@link String#indexOf(String, int)}, but it passes over an escaped place. */
  static int indexOfUnescaped(String line, String sought, int from) {
    for (int at = line.indexOf(sought, from); at >= 0; at = line.indexOf(sought, at + 1)) {
      int start = at;
      while (start > from && line.charAt(start - 1) == '\\') {
        start--;
      }
      if ((at - start) % 2 == 0) {
        return at;
      }
    }
    return -1;
  }

  private static String replace(String text, Function<MatchResult, String> replacement) {
    return ESCAPE.matcher(text).replaceAll(replacement.andThen(Matcher::quoteReplacement));
  }

  private static String meaning(MatchResult escape) {
    if (escape.group(1) != null) {
      return new String(HexFormat.of().withPrefix("\\x").parseHex(escape.group(1)), UTF_8);
    }
    if (escape.group(2) != null) {
      return Character.toString(HexFormat.fromHexDigits(escape.group(2)));
    }
    return escape.group(3).equals("v") ? "\13" : escape.group().translateEscapes();
  }

  private static String inJson(MatchResult escape) {
    return escape.group(1) == null
        ? escape.group()
        : new String(JsonStringEncoder.getInstance().quoteAsString(meaning(escape)));
  }
}
