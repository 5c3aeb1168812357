package dev.weir.adapter;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Why a request may not go on, and the HTTP response that says so. It is immutable. */
public interface Refusal {
  /** The name of the limit that refused. */
  String limit();

  /** A sentence for the client. Unlike {@link #limit}, it never names a Java class or method. */
  String detail();

  /** The wait until the same request would pass; empty if waiting cannot help. */
  Optional<Duration> retryAfter();

  /**
   * The status: 429 unless the rules name another, 503 if a limit is outbound or could not be
   * checked or the server is overloaded, 403 if the client is blocked, and 400 or 413 if a key
   * could not be read.
   */
  int status();

  /** Whether the limit guards calls to someone else's API, so that the client is not at fault. */
  boolean outbound();

  /** The headers to set, such as {@code Retry-After}. They always include {@code Content-Type}. */
  Map<String, String> headers();

  /** The body to send. */
  byte[] body();
}
