package dev.weir.internal.config;

import java.net.InetSocketAddress;

/**
 * The {@code admin} section.
 *
 * @param token empty for none
 */
public record AdminSettings(InetSocketAddress listen, String token) {
  /** Whether only this machine can connect. */
  public boolean isLoopback() {
    return listen.getAddress().isLoopbackAddress();
  }

  /** Leaves out the token. */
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
