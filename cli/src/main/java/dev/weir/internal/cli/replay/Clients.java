package dev.weir.internal.cli.replay;

import dev.weir.internal.store.Keys;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.LimiterState;
import dev.weir.internal.store.algorithm.Rate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * What the clients of one limit asked of it. Each has states without a limit, whose peak is the
 * least limit that would have spared that client. Past a bound it keeps a sample, chosen by hash.
 */
final class Clients {
  private final Map<String, Client> byKey = new HashMap<>();
  private final List<Rate> rates;
  private final int most;

  /** One client in two to this power is kept. */
  private int thinning;

  Clients(List<Rate> rates, int most) {
    this.rates = rates;
    this.most = most;
  }

  /** Notes a request, which keeps its charge only if its outcome is one that the limit counts. */
  void add(PermitRequest request, boolean counted, boolean refused, long now) {
    String key = request.key();
    long cost = request.cost();
    String brief = Keys.brief(key);
    if (!isSampled(brief)) {
      return;
    }
    Client client = byKey.computeIfAbsent(brief, absent -> new Client(rates));
    client.refused |= refused;
    // The advice is for the base rate, so what is asked under another plan is left out of it.
    boolean isOfBasePlan = rates.contains(request.spec().rate());
    for (int i = 0; i < rates.size() && isOfBasePlan; i++) {
      client.peaks[i] = Math.max(client.peaks[i], client.states[i].used(rates.get(i), now) + cost);
      if (counted) {
        client.states[i].charge(rates.get(i), cost, now);
      }
    }
    if (byKey.size() > most) {
      thinning++;
      byKey.keySet().removeIf(each -> !isSampled(each));
    }
  }

  /** Forgets what a client has used, but not its peak. */
  void clear(String key) {
    Client client = byKey.get(Keys.brief(key));
    if (client != null) {
      client.startAfresh(rates);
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

  List<Report.Sparing> sparing() {
    return byKey.isEmpty()
        ? List.of()
        : IntStream.range(0, rates.size()).mapToObj(this::sparing).toList();
  }

  private Report.Sparing sparing(int index) {
    long[] peaks =
        byKey.values().stream().mapToLong(client -> client.peaks[index]).sorted().toArray();
    return new Report.Sparing(rates.get(index), atShare(peaks, 990), atShare(peaks, 999));
  }

  private static long atShare(long[] sorted, int perMille) {
    return sorted[(int) (((long) sorted.length * perMille + 999) / 1000) - 1];
  }

  private boolean isSampled(String key) {
    return thinning == 0
        || Long.numberOfLeadingZeros(new SplittableRandom(key.hashCode()).nextLong()) >= thinning;
  }

  private static final class Client {
    final LimiterState[] states;
    final long[] peaks;
    boolean refused;

    Client(List<Rate> rates) {
      states = new LimiterState[rates.size()];
      peaks = new long[rates.size()];
      startAfresh(rates);
    }

    void startAfresh(List<Rate> rates) {
      Arrays.setAll(states, i -> rates.get(i).algorithm().newState());
    }
  }
}
