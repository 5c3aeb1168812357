package dev.weir.internal.rules.request;

import java.io.IOException;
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

  /** The whole path as the client sent it, without the query. */
  String uri();

  /** The query as the client sent it; empty if there is none. */
  String query();

  /**
   * The body, which the application can still read afterwards; null if it is longer than this. It
   * is empty if somebody has read it before.
   */
  byte @Nullable [] body(int most) throws IOException;

  /** A parameter's values, for which the container may read the body. */
  List<String> containerParameters(String name);

  /** The container's own object for the request. */
  Object original();

  /** An attribute of the application that the request is for. */
  @Nullable Object applicationAttribute(String name);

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
