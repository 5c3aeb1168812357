package dev.weir.internal.agent.http;

import dev.weir.internal.servlet.Exchange;
import java.util.Map;

/** The request that a thread works for, as a limited method needs it. */
public interface ServedRequest {
  /** The request. */
  Exchange request();

  /** Tells the client where it stands with the limit of a method. */
  void setHeaders(Map<String, String> headers);
}
