package dev.weir.internal.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Weir reads of an HTTP request. */
public interface Request {
  /** The method, such as {@code GET}. */
  String method();

  /** The path of the application within its server: {@code /shop}, or empty for the root. */
  String context();

  /** The path within the application, as the container has decoded and normalised it. */
  String path();

  /** The address at the other end of the connection. */
  String peer();

  /** Every line of a header. */
  List<String> headers(String name);

  /** The name of the authenticated user. */
  @Nullable String principal();

  /** A request attribute. */
  @Nullable Object attribute(String name);

  /** Sets a request attribute. */
  void setAttribute(String name, Object value);
}
