package dev.weir.internal.cli.formats;

import java.util.List;
import java.util.regex.Pattern;

/** Reads lines by the pattern that wrote them. Each field runs up to the text that follows it. */
record PatternSyntax(String name, String start, List<Field> parts) implements Syntax {
  private static final Pattern SCHEME =
      Pattern.compile(
          "(?i)Bearer|Basic|Digest|Token|Api-?Key|DPoP|OAuth|Negotiate|NTLM|AWS4-[\\w-]+");

  /**
   * One variable of a pattern.
   *
   * @param spaces how many its value has for certain, as a time may
   * @param until the text after it, which is empty at the end and before another field
   */
  record Field(String name, int spaces, String until) {}

  @Override
  public boolean split(String line, Sink fields) {
    if (!line.startsWith(start)) {
      return false;
    }
    int at = start.length();
    for (int i = 0; i < parts.size(); i++) {
      Field field = parts.get(i);
      int end = end(field, line, at, i == parts.size() - 1);
      if (end < at) {
        return false;
      }
      if (fields.wants(field.name())) {
        fields.put(field.name(), Escapes.decode(line.substring(at, end)));
      }
      at = end + field.until().length();
    }
    return true;
  }

  private static int end(Field field, String line, int start, boolean isLast) {
    String until = field.until();
    if (until.isEmpty()) {
      // Only a path may follow a field directly.
      return isLast ? line.length() : line.indexOf('/', start);
    }
    if (until.charAt(0) == '"') {
      return Escapes.indexOfUnescaped(line, until, start);
    }
    if (until.equals(":") && field.name().endsWith("addr")) {
      // An IPv6 address has colons of its own before that of the port.
      int space = line.indexOf(' ', start);
      return line.lastIndexOf(':', space < 0 ? line.length() : space);
    }
    int from = start;
    for (int i = 0; until.charAt(0) == ' ' && i < field.spaces(); i++) {
      from = Math.max(from, line.indexOf(' ', from) + 1);
    }
    return until.equals(" ") ? endOfBare(field.name(), line, from) : line.indexOf(until, from);
  }

  /** The space after a value without quotes, which may have spaces of its own. */
  private static int endOfBare(String name, String line, int start) {
    int end = ForwardedLists.indexOfSpaceAfter(line, start);
    while (end > start && goesOn(name, line, start, end)) {
      end = ForwardedLists.indexOfSpaceAfter(line, end + (line.startsWith(" : ", end) ? 3 : 1));
    }
    return end;
  }

  private static boolean goesOn(String name, String line, int start, int space) {
    if (name.startsWith("upstream_")) {
      // nginx puts this between the servers of an internal redirect.
      return line.startsWith(" : ", space);
    }
    if (name.equalsIgnoreCase("http_authorization")) {
      return SCHEME.matcher(line).region(start, space).matches();
    }
    return line.charAt(space - 1) == ';' && name.equalsIgnoreCase("http_cookie");
  }
}
