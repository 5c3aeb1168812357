package dev.weir.internal.runtime.fleet;

import static dev.weir.internal.support.Log.LOG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.Place;
import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.store.LimitSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, while Redis answers, which live servers have each limit, so that an outage can divide
 * the limit among them. It knows a limit by its {@link LimitSpec#sharedName}.
 *
 * <p>It keeps a roster of its own. A {@link Report} is too large for every server to read every
 * other's, and a Weir whose limits are all in code writes none. The sorted set {@code census} has
 * {@code ID:DIGEST} for each server, scored by when it was last there. The names of its limits are
 * under {@code census:ID:DIGEST}, and are read only when their digest is new.
 */
public final class Census implements AutoCloseable {
  /** How often {@link #tick} is to be called. */
  public static final Duration INTERVAL = Duration.ofSeconds(1);

  private static final String ROSTER = "census";
  private static final String LIFETIME_MILLIS = "60000";
  private static final int MAX_NAMED = 2_000;

  /**
   * A large fleet reads its roster less often, since all read it and it grows with their number.
   */
  private static final int SERVERS_PER_TICK = 50;

  private final String id = UUID.randomUUID().toString();
  private final Set<String> named = ConcurrentHashMap.newKeySet();
  private final Map<String, Set<String>> limitsByDigest = new ConcurrentHashMap<>();
  private final LiveServers live = new LiveServers(id);
  private final FleetCalls redis;
  private volatile Map<String, Place> places = Map.of();
  private volatile Place amongAll = Place.ALONE;
  private volatile @Nullable String listedAs;
  private volatile boolean warned;

  /** The servers behind the places; null while the limits of some are unknown. */
  private volatile @Nullable Map<String, String> counted;

  private CompletableFuture<?> round = completedFuture(this);
  private long ticks;
  private boolean closed;

  /** Makes one that knows of no other server. */
  public Census(RedisOperations redis) {
    this.redis = new FleetCalls(redis);
  }

  /** Notes a limit that code has asked for. Code may make up any number of names. */
  public void include(String limit) {
    if (!named.contains(limit) && named.size() < MAX_NAMED) {
      named.add(limit);
    }
  }

  /** Where this server stood when Redis last answered. */
  public Place place(String limit) {
    Place unlisted = named.size() < MAX_NAMED || named.contains(limit) ? Place.ALONE : amongAll;
    return places.getOrDefault(limit, unlisted);
  }

  /**
   * Tells Redis that this server is there, and learns of the others. It does not wait.
   *
   * @param configured the limits that it has in its rules and annotations
   */
  public synchronized void tick(Collection<String> configured) {
    Set<String> limits = new TreeSet<>(named);
    limits.addAll(configured);
    if (closed || !round.isDone() || limits.isEmpty()) {
      return;
    }
    String text = String.join(" ", limits);
    String entry = id + ":" + UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    List<String> keys = List.of(ROSTER, keyOf(entry));
    List<String> arguments = new ArrayList<>(List.of(entry, LIFETIME_MILLIS));
    arguments.addAll(Roster.pieces(text));
    listedAs = entry;
    boolean reading = ticks++ % (1 + amongAll.servers() / SERVERS_PER_TICK) == 0;
    if (reading) {
      arguments.add(0, Integer.toString(Roster.MAX_SERVERS));
    }
    CompletableFuture<?> call =
        reading
            ? redis.callAsync("attend", keys, arguments).thenCompose(this::learn)
            : redis.callAsync("report", keys, arguments);
    round = call.whenComplete((done, failure) -> ended(failure));
  }

  @Override
  public synchronized void close() {
    closed = true;
    String entry = listedAs;
    listedAs = null;
    if (entry != null) {
      try {
        redis.call("leave", List.of(ROSTER, keyOf(entry)), List.of(entry));
      } catch (StoreUnavailableException e) {
        LOG.debug("Weir cannot sign off, so the others will count it until it is silent", e);
      }
    }
  }

  private CompletableFuture<?> learn(List<String> roster) {
    Map<String, String> others = live.update(roster);
    if (others.equals(counted)) {
      return completedFuture(this);
    }
    CompletableFuture<?> reads = completedFuture(this);
    for (Map.Entry<String, String> server : others.entrySet()) {
      reads = reads.thenCompose(previous -> readLimits(server.getKey(), server.getValue()));
    }
    return reads.thenRun(() -> count(others));
  }

  private CompletableFuture<?> readLimits(String server, String digest) {
    if (limitsByDigest.containsKey(digest)) {
      return completedFuture(this);
    }
    return redis
        .callAsync("read", List.of(keyOf(server + ":" + digest)), List.of())
        .thenAccept(
            pieces -> {
              if (!pieces.isEmpty()) {
                limitsByDigest.put(digest, Set.copyOf(List.of(String.join("", pieces).split(" "))));
              }
            });
  }

  private void count(Map<String, String> others) {
    Map<String, Place> byLimit = new HashMap<>();
    Place all = Place.ALONE;
    for (Map.Entry<String, String> server : others.entrySet()) {
      boolean before = server.getKey().compareTo(id) < 0;
      all = all.with(before);
      for (String limit : limitsByDigest.getOrDefault(server.getValue(), Set.of())) {
        byLimit.put(limit, byLimit.getOrDefault(limit, Place.ALONE).with(before));
      }
    }
    places = byLimit;
    amongAll = all;
    limitsByDigest.keySet().retainAll(others.values());
    counted = limitsByDigest.keySet().containsAll(others.values()) ? others : null;
  }

  /** An outage is logged where it is found, so this tells only of what Redis will not do. */
  private void ended(@Nullable Throwable failure) {
    if (failure == null) {
      return;
    }
    listedAs = null;
    live.interrupt();
    if (!warned
        && failure.getCause() instanceof StoreUnavailableException why
        && FleetCalls.wasTurnedDown(why)) {
      warned = true;
      LOG.warn(
          "Weir cannot count its servers, so in an outage each may admit a whole limit. {}",
          why.getMessage());
    }
  }

  private static String keyOf(String entry) {
    return ROSTER + ":" + entry;
  }
}
