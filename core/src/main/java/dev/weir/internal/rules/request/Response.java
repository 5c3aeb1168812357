package dev.weir.internal.rules.request;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What Weir does to an HTTP response. */
public interface Response {
  /** A header that has been set. */
  @Nullable String header(String name);

  /** Sets a header, in place of any of that name. */
  void setHeader(String name, String value);

  /** Adds a line to a header. */
  void addHeader(String name, String value);

  /** The status so far. */
  int status();

  /** Whether some of it has gone to the client, so that it can no longer be replaced. */
  boolean isCommitted();

  /** Replaces the status and the body. Headers stay, but for those that described the old body. */
  void send(int status, String contentType, byte[] body) throws IOException;
}
