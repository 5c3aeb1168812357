package dev.weir.internal.rules;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.request.Cidr;
import dev.weir.internal.rules.request.IpAddress;
import java.util.List;
import java.util.Set;

/** The routes, addresses and key values that are not limited. */
public final class Exemptions {
  public static final Exemptions NONE = new Exemptions(List.of(), List.of(), Set.of());

  private final Router<Route> router = new Router<>();
  private final boolean hasRoutes;
  private final List<Cidr> ranges;
  private final Set<String> keyValues;

  /** Makes some. */
  public Exemptions(List<Route> routes, List<Cidr> ranges, Set<String> keyValues) {
    routes.forEach(route -> router.add(route, route));
    this.hasRoutes = !routes.isEmpty();
    this.ranges = ranges;
    this.keyValues = keyValues;
  }

  /** Whether the caller's address is exempt, or its path however that is read. */
  public boolean cover(InvocationContext invocation) {
    Call request = invocation.request();
    if (request == null) {
      return false;
    }
    IpAddress address = ranges.isEmpty() ? null : invocation.address();
    return (address != null && Cidr.anyHolds(ranges, address)) || coverRoute(invocation);
  }

  /** The key values that are exempt. */
  public Set<String> keyValues() {
    return keyValues;
  }

  boolean coverKey(String value) {
    return !keyValues.isEmpty() && keyValues.contains(value);
  }

  /** Whether a request's path is exempt, however that is read. */
  public boolean coverRoute(InvocationContext invocation) {
    Call request = invocation.request();
    if (!hasRoutes || request == null) {
      return false;
    }
    for (List<String> path : invocation.paths()) {
      if (router.find(request.method(), path, request).isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
