package dev.weir.internal.rules.request;

import dev.weir.adapter.Call;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** The segments of a request's path. */
public final class Paths {
  private static final char LAST_ASCII = 0x7f;

  private Paths() {}

  /** The segments of a path. Empty ones are dropped, so extra slashes change nothing. */
  public static List<String> split(String path) {
    List<String> segments = new ArrayList<>(4);
    for (int start = 0; start < path.length(); ) {
      int slash = path.indexOf('/', start);
      int end = slash < 0 ? path.length() : slash;
      if (end > start) {
        segments.add(path.substring(start, end));
      }
      start = end + 1;
    }
    return segments;
  }

  /**
   * The paths by which a request may reach a handler. Containers resolve dots and may decode
   * slashes, while Spring and Jersey route by the segments as they were sent. A server that
   * resolves nothing may be a gateway to one that does. A reading with decomposed accents comes
   * again at the end with them composed, as routes have them.
   */
  public static List<List<String>> readings(Call request) {
    List<String> routed = split(request.path());
    String sent = request.rawPath();
    boolean hasParameters = sent.indexOf(';') >= 0 && request.path().indexOf(';') >= 0;
    if (isPlain(sent) && !hasParameters) {
      return List.of(routed);
    }
    List<String> literal = decode(sent).skip(split(request.contextPath()).size()).toList();
    List<List<String>> readings =
        Stream.of(routed, literal, resolveDots(hasParameters ? literal : routed))
            .distinct()
            .toList();
    return isAscii(routed) && isAscii(literal)
        ? readings
        : Stream.concat(readings.stream(), readings.stream().map(Paths::compose))
            .distinct()
            .toList();
  }

  /** One of a request's {@link #readings}, with its accents as the client wrote them. */
  public static List<String> asWritten(List<String> reading, List<List<String>> readings) {
    for (List<String> earlier : readings) {
      if (earlier.equals(reading) || (!isAscii(earlier) && compose(earlier).equals(reading))) {
        return earlier;
      }
    }
    return reading;
  }

  /** The text with each accent joined to its letter, which is Unicode's form NFC. */
  public static String compose(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  private static List<String> compose(List<String> segments) {
    return segments.stream().map(Paths::compose).toList();
  }

  /** Whether it is ASCII, with no escape and no segment that starts with a dot. */
  private static boolean isPlain(String sent) {
    char previous = 0;
    for (int i = 0; i < sent.length(); i++) {
      char next = sent.charAt(i);
      if (next > LAST_ASCII || next == '%' || (next == '.' && previous == '/')) {
        return false;
      }
      previous = next;
    }
    return true;
  }

  private static boolean isAscii(List<String> segments) {
    for (String segment : segments) {
      for (int i = 0; i < segment.length(); i++) {
        if (segment.charAt(i) > LAST_ASCII) {
          return false;
        }
      }
    }
    return true;
  }

  /** The segments of a path as it was sent, decoded and without their parameters. */
  static Stream<String> decode(String sent) {
    return split(sent).stream()
        .map(segment -> UrlEncoded.decodeSegment(segment.split(";", -1)[0]))
        .filter(segment -> !segment.isEmpty());
  }

  static List<String> resolveDots(List<String> segments) {
    Deque<String> resolved = new ArrayDeque<>();
    for (String segment : segments) {
      if (segment.equals("..")) {
        resolved.pollLast();
      } else if (!segment.equals(".")) {
        resolved.add(segment);
      }
    }
    return List.copyOf(resolved);
  }
}
