package dev.weir.internal.cli.replay;

import dev.weir.internal.store.Keys;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.store.algorithm.Rate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** What the clients of one limit asked of it. Past a bound it keeps a sample, chosen by hash. */
final class Clients {
  /** What the logs of windows may take, for each client that there is room for. */
  private static final int LOG_BYTES = 200;

  /** More than the log of a rolling window ever takes. */
  private static final int SHORT_LOG_BYTES = 2_400;

  private final Map<String, Peaks> byKey = new HashMap<>();
  private final List<Rate> given;
  private final List<Rate> rates;
  private final int most;
  private final boolean isAlone;
  private long logBytes;

  /** One client in two to this power is kept. */
  private int thinning;

  /**
   * Follows some clients against a limit's base rates.
   *
   * @param isAlone false if another limit may refuse a request first. That can move the start of a
   *     fixed window, or keep a success from clearing a key, so the peaks then allow for the worst.
   */
  Clients(List<Rate> rates, int most, boolean isAlone) {
    this.given = rates;
    this.rates = Peaks.withTwins(rates.stream().map(rate -> unbounded(rate, isAlone)).toList());
    this.most = most;
    this.isAlone = isAlone;
  }

  /** Notes a request, which keeps its charge only if its outcome is one that the limit counts. */
  void add(
      PermitRequest request, boolean isOnBasePlan, boolean counted, boolean refused, long now) {
    String brief = Keys.brief(request.key());
    if (!isSampled(brief)) {
      return;
    }
    Peaks client = byKey.computeIfAbsent(brief, absent -> new Peaks(rates));
    client.refused |= refused;
    client.hasOtherPlan |= !isOnBasePlan;
    if (!client.hasOtherPlan) {
      logBytes += client.add(rates, request.cost(), counted, now);
    }
    if (byKey.size() > most) {
      thin();
    }
    if (logBytes > (long) LOG_BYTES * most) {
      shrink(now);
    }
  }

  /** Forgets what a client has used, but not its peaks. */
  void clear(String key) {
    Peaks client = byKey.get(Keys.brief(key));
    if (client != null && isAlone) {
      client.clear(rates);
    }
  }

  boolean areSampled() {
    return thinning > 0;
  }

  long count() {
    return (long) byKey.size() << thinning;
  }

  long refused() {
    return byKey.values().stream().filter(client -> client.refused).count() << thinning;
  }

  boolean areAllOnBasePlan() {
    return byKey.values().stream().noneMatch(client -> client.hasOtherPlan);
  }

  /** Those of the clients on the base plan. */
  List<long[]> peaks() {
    return byKey.values().stream()
        .filter(client -> !client.hasOtherPlan)
        .map(client -> client.needed(given))
        .toList();
  }

  /** Frees half of the room: if need be by giving up on long logs, or else by a smaller sample. */
  private void shrink(long now) {
    long room = (long) LOG_BYTES * most / 2;
    logBytes = 0;
    List<Map.Entry<Long, Peaks>> bySize =
        byKey.values().stream()
            .map(client -> Map.entry(client.shrink(rates, now), client))
            .filter(each -> each.getKey() > 0)
            .sorted(Map.Entry.comparingByKey())
            .toList();
    for (Map.Entry<Long, Peaks> each : bySize) {
      if (logBytes + each.getKey() > room
          && each.getKey() > (long) SHORT_LOG_BYTES * rates.size()) {
        each.getValue().giveUp();
      } else {
        logBytes += each.getKey();
      }
    }
    if (logBytes > room && byKey.size() > 1) {
      thin();
      shrink(now);
    }
  }

  private void thin() {
    thinning++;
    byKey.keySet().removeIf(each -> !isSampled(each));
  }

  private boolean isSampled(String key) {
    return thinning == 0
        || Long.numberOfLeadingZeros(new SplittableRandom(key.hashCode()).nextLong()) >= thinning;
  }

  private static Rate unbounded(Rate rate, boolean isAlone) {
    boolean mayMove =
        !isAlone && rate.algorithm() == Algorithm.FIXED_WINDOW && rate.calendar() == null;
    return new Rate(
        mayMove ? Algorithm.SLIDING_WINDOW : rate.algorithm(),
        Bounds.MAX_USED,
        rate.period(),
        rate.calendar(),
        rate.refill());
  }
}
