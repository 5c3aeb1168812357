package dev.weir.internal.rules.key;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;

/**
 * The value of an {@code Authorization} header. Its scheme may be in any letter case and have any
 * number of spaces after it (RFC 9110, section 11), and each way would be a budget of its own.
 */
final class Credentials {
  /** As clients usually write them, so that the usual spelling is also the stored key. */
  private static final List<String> SCHEMES =
      List.of(
          ("Bearer Basic Token ApiKey Digest DPoP Negotiate NTLM OAuth AWS4-HMAC-SHA256"
                  + " Concealed GNAP HOBA Mutual PrivateToken SCRAM-SHA-1 SCRAM-SHA-256 vapid")
              .split(" "));

  private static final String BASIC = "Basic ";

  private Credentials() {}

  /** Whether a header of this name holds credentials. */
  static boolean areIn(String header) {
    return header.equalsIgnoreCase("Authorization")
        || header.equalsIgnoreCase("Proxy-Authorization");
  }

  /** The usual spelling. An unknown scheme keeps its letter case, and so does a bare token. */
  static String usualForm(String written) {
    String value = written.strip();
    int end = 0;
    while (end < value.length() && !Character.isWhitespace(value.charAt(end))) {
      end++;
    }
    if (end == value.length()) {
      return isUnspacedBasic(value) ? usualForm(BASIC + value.substring(BASIC.length())) : value;
    }
    String scheme = usualScheme(value.substring(0, end));
    String rest = value.substring(end).stripLeading();
    return scheme + " " + (scheme.equals("Basic") ? usualBase64(rest) : rest);
  }

  /** Spring Security skips the character after "Basic", whether or not it is a space. */
  private static boolean isUnspacedBasic(String value) {
    if (value.length() <= BASIC.length()
        || !value.regionMatches(true, 0, BASIC, 0, BASIC.length() - 1)) {
      return false;
    }
    try {
      byte[] pair = Base64.getDecoder().decode(value.substring(BASIC.length()));
      return new String(pair, StandardCharsets.ISO_8859_1).contains(":");
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
  }

  private static String usualScheme(String written) {
    for (String scheme : SCHEMES) {
      if (scheme.equalsIgnoreCase(written)) {
        return scheme;
      }
    }
    return written;
  }

  /** Decoders do without the padding, and ignore the last character's spare bits. */
  private static String usualBase64(String text) {
    try {
      return Base64.getEncoder().encodeToString(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException notBase64) {
      return text;
    }
  }
}
