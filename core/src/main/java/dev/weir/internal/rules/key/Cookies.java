package dev.weir.internal.rules.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.UrlEncoded;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Reads a cookie. Its values are given in their {@link #usualForm usual form}. */
final class Cookies {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Cookies() {}

  /** The values that stand in the header. */
  static List<String> sent(Call request, String name) {
    List<String> values = new ArrayList<>(1);
    for (String line : request.headers("Cookie")) {
      for (String cookie : line.split(";", -1)) {
        int equals = cookie.indexOf('=');
        if (equals > 0 && cookie.substring(0, equals).strip().equals(name)) {
          values.add(usualForm(cookie.substring(equals + 1)));
        }
      }
    }
    return values;
  }

  /** The values that the server finds there. Servers differ on where a cookie starts and ends. */
  static List<String> parsedByServer(Call request, String name) {
    try {
      List<String> values = new ArrayList<>(request.cookies(name));
      values.replaceAll(Cookies::usualForm);
      return values;
    } catch (RuntimeException e) {
      throw new InvalidKeyException(400, "The request's cookies could not be read.");
    }
  }

  /**
   * One spelling for all that are equal once unquoted and percent-decoded, as Spring MVC gives them
   * to a handler. It escapes just what a cookie cannot hold, so "%61%20b" becomes "a%20b".
   */
  static String usualForm(String written) {
    if (isPlain(written)) {
      return written;
    }
    String escaped = written.replace("+", "%2B");
    String decoded = UrlEncoded.decode(escaped, UTF_8);
    if (decoded == null) {
      return unquoted(written);
    }
    if (decoded.indexOf('\ufffd') >= 0) {
      // A header has a character for each byte, but Tomcat's parser has made text of them already.
      decoded = URLDecoder.decode(escaped, UTF_8);
    }
    StringBuilder usual = new StringBuilder();
    for (byte octet : unquoted(decoded).getBytes(UTF_8)) {
      if (isPlain(octet)) {
        usual.append((char) octet);
      } else {
        HEX.toHexDigits(usual.append('%'), octet);
      }
    }
    return usual.toString();
  }

  private static String unquoted(String value) {
    int start = 0;
    int end = value.length();
    while (start < end && isWrapping(value.charAt(start))) {
      start++;
    }
    while (start < end && isWrapping(value.charAt(end - 1))) {
      end--;
    }
    return value.substring(start, end);
  }

  private static boolean isWrapping(char c) {
    return c == '"' || c <= ' ';
  }

  private static boolean isPlain(String value) {
    for (int i = 0; i < value.length(); i++) {
      if (!isPlain(value.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  /** RFC 6265's cookie-octet, but for the sign that starts an escape. */
  private static boolean isPlain(int c) {
    return c > ' ' && c < 0x7f && c != '"' && c != ',' && c != ';' && c != '\\' && c != '%';
  }
}
