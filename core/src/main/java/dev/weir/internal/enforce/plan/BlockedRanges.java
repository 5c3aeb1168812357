package dev.weir.internal.enforce.plan;

import dev.weir.internal.rules.request.Cidr;
import dev.weir.internal.rules.request.IpAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Address ranges, in a table for each length of prefix, so that a look-up does not grow with their
 * number.
 */
final class BlockedRanges {
  private record Table(boolean v4, int bits, Set<IpAddress> networks) {}

  private final List<Table> tables = new ArrayList<>();
  private final Fingerprints fingerprints = new Fingerprints();

  void add(Cidr range) {
    boolean v4 = range.network().isV4();
    Table table =
        tables.stream()
            .filter(each -> each.v4() == v4 && each.bits() == range.bits())
            .findFirst()
            .orElse(null);
    if (table == null) {
      table = new Table(v4, range.bits(), new HashSet<>());
      tables.add(table);
    }
    table.networks().add(range.network());
    fingerprints.add(fingerprint(range.network()));
  }

  boolean isEmpty() {
    return tables.isEmpty();
  }

  boolean hold(IpAddress address) {
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      IpAddress network = address.masked(table.bits());
      if (table.v4() == address.isV4()
          && fingerprints.contains(fingerprint(network))
          && table.networks().contains(network)) {
        return true;
      }
    }
    return false;
  }

  private static int fingerprint(IpAddress network) {
    long mixed = ((network.high() * 0x9E3779B97F4A7C15L) ^ network.low()) * 0xD6E8FEB86659FD93L;
    return (int) (mixed >>> 44);
  }
}
