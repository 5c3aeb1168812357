package dev.weir.internal.rules;

import dev.weir.internal.request.Request;
import dev.weir.internal.text.Quoting;
import java.util.List;
import java.util.Optional;

/**
 * Where a limit applies.
 *
 * @param context the context path of the one application that it is confined to
 */
public record Scope(List<Route> routes, List<MethodPattern> methods, Optional<String> context) {
  /** Reads a context path, and gives it as a container does: without a slash at the end. */
  public static String parseContext(String written) {
    String path = written.strip();
    if (!path.matches("/[^*{}\\s]*")) {
      throw new IllegalArgumentException(
          Quoting.quote(path) + " is not a context path; write it as /shop, or / for the root");
    }
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  /** Whether the request is for an application that the limit applies to. */
  public boolean includes(Request request) {
    return context.isEmpty() || context.get().equals(request.context());
  }
}
