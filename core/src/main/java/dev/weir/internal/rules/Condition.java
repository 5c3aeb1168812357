package dev.weir.internal.rules;

import static dev.weir.internal.support.Log.LOG;
import static java.util.stream.Collectors.joining;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.Cidr;
import dev.weir.internal.rules.request.ClientIpResolver;
import dev.weir.internal.rules.request.Hosts;
import dev.weir.internal.rules.request.IpAddress;
import dev.weir.internal.support.Glob;
import dev.weir.internal.support.LogThrottle;
import dev.weir.internal.support.Quoting;
import java.util.List;

/** One thing that must be true of a request. Its text is the same in every copy of Weir. */
public sealed interface Condition {
  /** Whether it is true of this one. */
  boolean holds(Call request, ClientIpResolver proxies);

  /**
   * Some line of a header matches some pattern. The application may act on any of the lines, so a
   * harmless one beside it changes nothing.
   *
   * @param name in lower case
   */
  record Header(String name, List<Glob> patterns) implements Condition {
    @Override
    public boolean holds(Call request, ClientIpResolver proxies) {
      for (String line : request.headers(name)) {
        String value = Hosts.areIn(name) ? Hosts.usualForm(line) : line.strip();
        for (Glob pattern : patterns) {
          if (pattern.matches(value)) {
            return true;
          }
        }
      }
      return false;
    }

    /** What it reads, as in {@code host} or {@code header:user-agent}. */
    public String source() {
      return name.equalsIgnoreCase(Hosts.HEADER) ? "host" : "header:" + name;
    }

    @Override
    public String toString() {
      return patterns.stream()
          .map(pattern -> Quoting.json(pattern.pattern()))
          .collect(joining(" or ", source() + " is ", ""));
    }
  }

  /** The client's address is in some range. */
  final class From implements Condition {
    private final LogThrottle noAddressWarning = LogThrottle.once();
    private final String limit;
    private final List<Cidr> ranges;

    /** Makes that of the named limit. */
    public From(String limit, List<Cidr> ranges) {
      this.limit = limit;
      this.ranges = ranges;
    }

    @Override
    public boolean holds(Call request, ClientIpResolver proxies) {
      proxies.warnIfForwarded(request);
      IpAddress address = proxies.address(request);
      if (address == null && noAddressWarning.due()) {
        LOG.warn(
            "Weir limit \"{}\" has when.from, so it passes over requests whose connection has no"
                + " IP address, such as one through a Unix socket",
            limit);
      }
      return address != null && Cidr.anyHolds(ranges, address);
    }

    @Override
    public String toString() {
      return ranges.stream().map(Cidr::toString).collect(joining(" or ", "address is in ", ""));
    }
  }
}
