package dev.weir.internal.config;

import java.net.InetSocketAddress;

/**
 * The {@code admin} section.
 *
 * @param token what allows everything; empty for none
 * @param readToken what allows only reading; empty for none
 */
public record AdminSettings(InetSocketAddress listen, String token, String readToken) {
  /** Whether only this machine can connect. */
  public boolean isLoopback() {
    return listen.getAddress().isLoopbackAddress();
  }

  /** Whether either token is set. */
  public boolean hasAnyToken() {
    return !token.isEmpty() || !readToken.isEmpty();
  }

  /** Leaves out the tokens. */
  @Override
  public String toString() {
    String host = listen.getAddress().getHostAddress();
    return "http://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + listen.getPort()
        + "/";
  }
}
