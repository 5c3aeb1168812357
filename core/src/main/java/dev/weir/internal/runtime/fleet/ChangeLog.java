package dev.weir.internal.runtime.fleet;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes in Redis, and how far this server has read them. Each entry of the sorted set {@code
 * changes} is a change, scored by the {@code version} that writing it has made. To undo a change is
 * to write it anew. {@code ends} has the same entries by their ends, and {@code epoch} is a random
 * text that tells this log from one that Redis has lost.
 */
final class ChangeLog {
  private static final List<String> KEYS = List.of("epoch", "version", "changes", "ends");

  /** It is longer than any change lasts. */
  private static final long LIFETIME_MILLIS = Duration.ofDays(400).toMillis();

  /** A server that is this far behind may have missed an entry that has since been dropped. */
  private static final int MAX_LAG = Changes.MAX_ENDED / 2;

  /**
   * What a look at Redis has found.
   *
   * @param whole whether it is all that Redis has, and not only what is new
   * @param lost whether Redis has lost entries that this server had read
   */
  record News(List<Change> changes, boolean whole, boolean lost) {}

  private final FleetCalls redis;
  private String epoch = "";
  private long version;
  private boolean inStep;

  ChangeLog(FleetCalls redis) {
    this.redis = redis;
  }

  /** Reads what is new. It is for one thread at a time. */
  News read() {
    boolean wasInStep = inStep;
    inStep = false;
    List<String> reply = ask(epoch, version);
    String heldEpoch = reply.get(0);
    long heldVersion = Long.parseLong(reply.get(1));
    boolean lost = !epoch.isEmpty() && (!heldEpoch.equals(epoch) || heldVersion < version);
    boolean whole =
        !wasInStep || !heldEpoch.equals(epoch) || lost || heldVersion - version > MAX_LAG;
    List<Change> changes = new ArrayList<>();
    long reached = whole ? 0 : version;
    for (reply = whole ? ask(heldEpoch, 0) : reply;
        reply.size() > 2;
        reply = ask(heldEpoch, reached)) {
      for (int i = 2; i < reply.size(); i += 2) {
        Change.read(reply.get(i)).ifPresent(changes::add);
        reached = (long) Double.parseDouble(reply.get(i + 1));
      }
    }
    // If the log was lost between two pages, the next look finds that out.
    if (reply.get(0).equals(heldEpoch)) {
      epoch = heldEpoch;
      version = Long.parseLong(reply.get(1));
      inStep = true;
    }
    return new News(changes, whole && inStep, lost);
  }

  /**
   * Writes a change in place of an earlier form of it. The future is false if too many are in
   * force.
   */
  CompletableFuture<Boolean> write(@Nullable Change old, Change change) {
    List<String> arguments =
        Stream.of(
                old == null ? "" : old.stored(),
                change.stored(),
                change.until(),
                UUID.randomUUID(),
                Changes.MAX_ACTIVE,
                Changes.MAX_ENDED,
                LIFETIME_MILLIS)
            .map(Object::toString)
            .toList();
    return redis.callAsync("put", KEYS, arguments).thenApply(reply -> reply.get(0).equals("DONE"));
  }

  private List<String> ask(String knownEpoch, long after) {
    return redis.call("changes", KEYS, List.of(knownEpoch, Long.toString(after)));
  }
}
