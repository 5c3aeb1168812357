package dev.weir.internal.runtime.fleet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The other servers that are alive, by the roster of the {@link Census}.
 *
 * <p>After an outage all look dead, until each has reached Redis again. Were they dropped then, a
 * second outage would give every server the whole limit. So none is for a while after any gap in
 * this server's own contact.
 */
final class LiveServers {
  /** An entry of its own that is older than this shows a gap. */
  private static final long GAP_MILLIS = 2_500;

  private static final long RECONNECT_MILLIS = 10_000;

  private final String ownId;
  private Map<String, String> digests = Map.of();
  private boolean interrupted;
  private long keepUntil;

  LiveServers(String ownId) {
    this.ownId = ownId;
  }

  /** Notes that Redis gave no answer. */
  synchronized void interrupt() {
    interrupted = true;
  }

  /**
   * Gives the digest of each one's limits, by its id.
   *
   * @param roster Redis's time, and then each entry and its time, with the oldest first
   */
  synchronized Map<String, String> update(List<String> roster) {
    long now = Long.parseLong(roster.get(0));
    long ownAge = Long.MAX_VALUE;
    Map<String, String> heard = new HashMap<>();
    for (int i = 1; i < roster.size(); i += 2) {
      String entry = roster.get(i);
      int colon = entry.indexOf(':');
      long age = now - (long) Double.parseDouble(roster.get(i + 1));
      if (entry.startsWith(ownId)) {
        ownAge = age;
      } else if (colon > 0 && age <= FleetView.SILENT_MILLIS) {
        heard.put(entry.substring(0, colon), entry.substring(colon + 1));
      }
    }
    if ((interrupted || ownAge > GAP_MILLIS) && !digests.isEmpty()) {
      keepUntil = now + RECONNECT_MILLIS;
    }
    interrupted = false;
    if (now < keepUntil && digests.size() < Roster.MAX_SERVERS) {
      digests.forEach(heard::putIfAbsent);
    }
    digests = Map.copyOf(heard);
    return digests;
  }
}
