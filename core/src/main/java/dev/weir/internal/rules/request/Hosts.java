package dev.weir.internal.rules.request;

import dev.weir.internal.support.Quoting;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code Host} header. A server takes {@code OLD.example.com.:443} for {@code
 * old.example.com}, so each such spelling would be a way around a limit on that host.
 */
public final class Hosts {
  public static final String HEADER = "Host";

  private Hosts() {}

  /** Whether a header of this name holds a host. */
  public static boolean areIn(String header) {
    return header.equalsIgnoreCase(HEADER) || header.equalsIgnoreCase("X-Forwarded-Host");
  }

  /** In lower case, and without a user, a port or a final dot. An IPv6 address is in brackets. */
  public static String usualForm(String written) {
    String authority = written.substring(written.lastIndexOf('@') + 1).strip();
    boolean maybeIpv6 = authority.indexOf(':') != authority.lastIndexOf(':');
    String address = maybeIpv6 ? text(IpAddress.parse(authority)) : null;
    return address == null ? name(authority) : address;
  }

  /** Reads a host of the rules file, in which {@code *} is any text, and gives its usual form. */
  public static String parsePattern(String written) {
    String host = written.strip();
    if (host.matches("[\\w*-][\\w*.-]*")) {
      return name(host);
    }
    String address = text(IpAddress.literal(host.replaceFirst("^\\[(.*)]$", "$1")));
    if (address == null) {
      throw new IllegalArgumentException(
          Quoting.quote(written)
              + " is not a host; write it in ASCII and without a scheme, a port or a path, as in"
              + " \"*.example.com\", and several as a list");
    }
    return address;
  }

  private static @Nullable String text(@Nullable IpAddress address) {
    if (address == null) {
      return null;
    }
    return address.isV4() ? address.toString() : "[" + address + "]";
  }

  /** It goes letter by letter, since {@link String#toLowerCase} is quadratic for some texts. */
  private static String name(String authority) {
    char[] name = authority.toCharArray();
    int end = 0;
    for (; end < name.length && name[end] != ':' && name[end] != ','; end++) {
      name[end] = Character.toLowerCase(name[end]);
    }
    while (end > 0 && name[end - 1] == '.') {
      end--;
    }
    return new String(name, 0, end);
  }
}
