package dev.weir.internal.enforce.plan;

import dev.weir.internal.rules.request.Cidr;
import dev.weir.internal.rules.request.IpAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Address ranges, in a table for each length of prefix, so that a look-up does not grow with their
 * number.
 */
final class BlockedRanges {
  private record Table(boolean v4, int bits, Set<IpAddress> networks) {}

  private static final int FILTER_BITS = 1 << 20;

  private final List<Table> tables = new ArrayList<>();

  /** It has a bit for each network, and is small enough to stay in the processor's cache. */
  private final BitSet filter = new BitSet();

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
    filter.set(bitOf(range.network()));
  }

  boolean isEmpty() {
    return tables.isEmpty();
  }

  boolean hold(IpAddress address) {
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      IpAddress network = address.masked(table.bits());
      if (table.v4() == address.isV4()
          && filter.get(bitOf(network))
          && table.networks().contains(network)) {
        return true;
      }
    }
    return false;
  }

  private static int bitOf(IpAddress network) {
    long mixed = ((network.high() * 0x9E3779B97F4A7C15L) ^ network.low()) * 0xD6E8FEB86659FD93L;
    return (int) (mixed >>> 44) & (FILTER_BITS - 1);
  }
}
