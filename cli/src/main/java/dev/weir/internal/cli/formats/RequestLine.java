package dev.weir.internal.cli.formats;

import org.jspecify.annotations.Nullable;

/** The method and the target of a request, which a log has in one field or in up to three. */
record RequestLine(String method, String target) {
  /** Gives null if the fields hold none, or one that is not HTTP. */
  static @Nullable RequestLine of(Fields fields) {
    String whole = fields.get(Part.REQUEST);
    RequestLine line = whole == null ? null : parse(whole);
    String method = fields.get(Part.METHOD);
    String uri = fields.get(Part.URI);
    if (line != null || method == null || uri == null) {
      return line;
    }
    String query = fields.get(Part.QUERY);
    if (query == null || uri.indexOf('?') >= 0) {
      return checked(method, uri);
    }
    return checked(method, uri + (query.startsWith("?") ? "" : "?") + query);
  }

  /** The part to ask the user for, given that there is no request. */
  static Part lacking(Fields fields) {
    if (fields.get(Part.METHOD) != null) {
      return Part.URI;
    }
    return fields.get(Part.URI) == null ? Part.REQUEST : Part.METHOD;
  }

  /** The host of a target that is a whole URL. */
  @Nullable String host() {
    if (target.startsWith("/") || target.equals("*")) {
      return null;
    }
    int start = target.indexOf("://") + 3;
    int end = target.indexOf('/', start);
    return target.substring(start, end < 0 ? target.length() : end);
  }

  private static @Nullable RequestLine parse(String line) {
    int space = line.indexOf(' ');
    int last = line.lastIndexOf(' ');
    int version = line.startsWith(" HTTP/", last) ? last : -1;
    return space < 0
        ? null
        : checked(
            line.startsWith("GET ") ? "GET" : line.substring(0, space),
            line.substring(space + 1, version > space ? version : line.length()));
  }

  private static @Nullable RequestLine checked(String method, String target) {
    for (int i = 0; i < method.length(); i++) {
      if (!Character.isLetter(method.charAt(i)) && method.charAt(i) != '-') {
        return null;
      }
    }
    boolean isHttp = target.startsWith("/") || target.contains("://") || target.equals("*");
    return isHttp && !method.isEmpty() ? new RequestLine(method, target) : null;
  }
}
