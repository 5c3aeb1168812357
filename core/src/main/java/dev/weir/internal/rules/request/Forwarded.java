package dev.weir.internal.rules.request;

/**
 * The grammar of RFC 7239, read from the right. A quoted value may hold the client's text, as
 * {@code host} does, so a comma or a semicolon inside one separates nothing.
 */
final class Forwarded {
  static final String HEADER = "Forwarded";

  private Forwarded() {}

  /** The hop's one {@code for}, as written; empty if it has none or several. */
  static String node(String hop) {
    String node = "";
    int found = 0;
    for (int end = hop.length(); end > 0; ) {
      int semicolon = separatorBefore(hop, ';', end);
      String pair = hop.substring(semicolon + 1, end).strip();
      if (pair.regionMatches(true, 0, "for=", 0, 4)) {
        node = pair.substring(4);
        found++;
      }
      end = semicolon;
    }
    return found == 1 ? node : "";
  }

  /** The last separator outside quotes before an index, or -1. */
  static int separatorBefore(String text, char separator, int end) {
    boolean quoted = false;
    for (int i = end - 1; i >= 0; i--) {
      char c = text.charAt(i);
      // Inside a value, a quote has a backslash before it. The one that opens it has none.
      if (c == '"' && !(quoted && i > 0 && text.charAt(i - 1) == '\\')) {
        quoted = !quoted;
      } else if (c == separator && !quoted) {
        return i;
      }
    }
    return -1;
  }
}
