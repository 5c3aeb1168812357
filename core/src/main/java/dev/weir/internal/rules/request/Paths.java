package dev.weir.internal.rules.request;

import dev.weir.adapter.Call;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** The segments of a request's path. */
public final class Paths {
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
   * resolves nothing may be a gateway to one that does.
   */
  public static List<List<String>> readings(Call request) {
    List<String> routed = split(request.path());
    String sent = request.rawPath();
    boolean hasParameters = sent.indexOf(';') >= 0 && request.path().indexOf(';') >= 0;
    if (sent.indexOf('%') < 0 && !sent.contains("/.") && !hasParameters) {
      return List.of(routed);
    }
    List<String> literal = decode(sent).skip(split(request.contextPath()).size()).toList();
    return Stream.of(routed, literal, resolveDots(hasParameters ? literal : routed))
        .distinct()
        .toList();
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
