package dev.weir.internal.enforce;

import dev.weir.internal.rules.request.Request;
import dev.weir.internal.rules.request.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a page of another origin needs from Weir. */
public final class Cors {
  private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

  private Cors() {}

  /** If the request is a preflight as browsers send them, the method that it asks about. */
  public static @Nullable String preflightFor(Request request) {
    if (!request.method().equals("OPTIONS") || request.headers("Origin").isEmpty()) {
      return null;
    }
    List<String> asked = request.headers("Access-Control-Request-Method");
    boolean hasBody =
        !request.headers("Transfer-Encoding").isEmpty()
            || request.headers("Content-Length").stream().anyMatch(length -> !length.equals("0"));
    return asked.isEmpty() || hasBody ? null : asked.get(0);
  }

  /** Lets a script read the limit headers, if it may read the response at all. */
  static void expose(List<HeaderFormat> formats, Request request, Response response) {
    if (!request.headers("Origin").isEmpty()) {
      StringBuilder names = new StringBuilder("Retry-After");
      formats.forEach(format -> names.append(", ").append(format.names));
      response.addHeader("Access-Control-Expose-Headers", names.toString());
    }
  }

  /** Does for a refusal what the application's CORS filter would, had the request reached it. */
  static void allow(List<String> origins, Request request, Response response) {
    List<String> origin = request.headers("Origin");
    if (origin.isEmpty() || response.header(ALLOW_ORIGIN) != null) {
      return;
    }
    if (origins.contains(origin.get(0))) {
      response.setHeader(ALLOW_ORIGIN, origin.get(0));
      response.setHeader("Access-Control-Allow-Credentials", "true");
    } else if (origins.contains("*")) {
      response.setHeader(ALLOW_ORIGIN, "*");
    }
  }
}
