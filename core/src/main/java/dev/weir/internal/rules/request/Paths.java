package dev.weir.internal.rules.request;

import dev.weir.adapter.Call;
import java.util.ArrayList;
import java.util.List;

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
   * slashes, while Spring and Jersey route by the segments as they were sent.
   */
  public static List<List<String>> readings(Call request) {
    List<String> canonical = split(request.path());
    String sent = request.rawPath();
    if (sent.indexOf('%') < 0 && !sent.contains("/.")) {
      return List.of(canonical);
    }
    List<String> literal =
        split(sent).stream()
            .map(segment -> UrlEncoded.decodeSegment(segment.split(";", -1)[0]))
            .filter(segment -> !segment.isEmpty())
            .skip(split(request.contextPath()).size())
            .toList();
    return literal.equals(canonical) ? List.of(canonical) : List.of(canonical, literal);
  }
}
