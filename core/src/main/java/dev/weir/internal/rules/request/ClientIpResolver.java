package dev.weir.internal.rules.request;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.adapter.Call;
import dev.weir.internal.support.LogThrottle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sees through trusted proxies. Each proxy appends its caller to the forwarded header, so the
 * client is the first hop from the right that is not trusted. What stands further left was written
 * by the client, and is never read.
 */
public final class ClientIpResolver {
  public static final String DEFAULT_HEADER = "X-Forwarded-For";
  private static final int MAX_HOPS = 64;

  private final LogThrottle untrustedWarning = LogThrottle.once();
  private final List<Cidr> trusted;
  private final String header;
  private final int ipv6Prefix;

  /** Reads the one header, and counts IPv6 clients by networks of that length. */
  public ClientIpResolver(List<Cidr> trusted, String header, int ipv6Prefix) {
    this.trusted = trusted;
    this.header = header;
    this.ipv6Prefix = ipv6Prefix;
  }

  /** The client as a key. */
  public String client(Call request) {
    String peer = request.peer();
    warnIfForwarded(request);
    if (trusted.isEmpty() && peer.indexOf(':') < 0) {
      return peer;
    }
    IpAddress address = address(request);
    return address == null ? peer : address.client(ipv6Prefix);
  }

  /** The proxies whose word is taken. */
  public List<Cidr> trusted() {
    return trusted;
  }

  /** The header in which they name their callers. */
  public String header() {
    return header;
  }

  /** An address as a key. */
  public String client(IpAddress address) {
    return address.client(ipv6Prefix);
  }

  /** The client's address, or null if the connection has none, as a Unix socket does not. */
  public @Nullable IpAddress address(Call request) {
    IpAddress nearest = IpAddress.parse(request.peer());
    if (nearest == null || !Cidr.anyHolds(trusted, nearest)) {
      return nearest;
    }
    String hops = String.join(",", request.headers(header));
    boolean standard = header.equalsIgnoreCase(Forwarded.HEADER);
    int end = hops.length();
    for (int read = 0; end > 0 && read < MAX_HOPS && Cidr.anyHolds(trusted, nearest); read++) {
      int comma =
          standard ? Forwarded.separatorBefore(hops, ',', end) : hops.lastIndexOf(',', end - 1);
      String hop = hops.substring(comma + 1, end);
      end = comma;
      if (!hop.isBlank()) {
        IpAddress address = IpAddress.parse(unquoted(standard ? Forwarded.node(hop) : hop.strip()));
        if (address == null) {
          // To go past it would be to believe the client.
          break;
        }
        nearest = address;
      }
    }
    return nearest;
  }

  private static String unquoted(String text) {
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1)
        : text;
  }

  /** Warns once if the request seems to have come through a proxy, and none is trusted. */
  public void warnIfForwarded(Call request) {
    if (trusted.isEmpty()
        && untrustedWarning.isPending()
        && !(request.headers(header).isEmpty() && request.headers(Forwarded.HEADER).isEmpty())
        && untrustedWarning.due()) {
      LOG.warn(
          "Weir got a forwarded header from {}, and ignores it. If that is your proxy, list it"
              + " under http.trusted-proxies, or all of its clients share one budget",
          request.peer());
    }
  }
}
