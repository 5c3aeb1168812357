package dev.weir.internal.runtime.admin;

import dev.weir.WeirListener.Outcome;
import dev.weir.internal.engine.LimitCounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each limit's allowed and refused decisions in each of the last seconds. */
final class History {
  private static final int SECONDS = 120;

  private final Map<String, Series[]> byLimit = new HashMap<>();

  /** To be called every second. */
  synchronized void sample(List<LimitCounts> limits) {
    for (LimitCounts counts : limits) {
      Series[] pair = pair(counts.limit());
      pair[0].reach(counts.of(Outcome.ALLOWED));
      pair[1].reach(counts.of(Outcome.REFUSED) + counts.of(Outcome.SHADOW_REFUSED));
    }
  }

  /** One number a second, with the oldest first. */
  synchronized long[] of(String limit, boolean refused) {
    return pair(limit)[refused ? 1 : 0].steps.clone();
  }

  private Series[] pair(String limit) {
    return byLimit.computeIfAbsent(limit, absent -> new Series[] {new Series(), new Series()});
  }

  private static final class Series {
    final long[] steps = new long[SECONDS];
    long total;

    void reach(long now) {
      System.arraycopy(steps, 1, steps, 0, SECONDS - 1);
      steps[SECONDS - 1] = now - total;
      total = now;
    }
  }
}
