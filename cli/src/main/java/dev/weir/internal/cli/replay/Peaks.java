package dev.weir.internal.cli.replay;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.LimiterState;
import dev.weir.internal.store.algorithm.Rate;
import java.util.Arrays;
import java.util.List;

/**
 * The most that one client has asked of each rate of a limit. Its states refuse nothing, so a peak
 * is the least that a rate must allow to spare the client.
 */
final class Peaks {
  /** The peak of a client that was too busy to follow. */
  static final long UNKNOWN = Long.MAX_VALUE;

  /** One for each rate, and then the longest wait for a turn, in milliseconds. */
  final long[] highest;

  /** Whether the limit as it is has refused the client. */
  boolean refused;

  /** Whether the client has made a request under another plan, so that the peaks do not count. */
  boolean hasOtherPlan;

  private LimiterState[] states;

  Peaks(List<Rate> rates) {
    highest = new long[rates.size() + 1];
    states = new LimiterState[rates.size()];
    clear(rates);
  }

  /** Notes a request, and gives the bytes of heap that this has taken. */
  int add(List<Rate> rates, long cost, boolean counted, long now) {
    for (int i = 0; i < states.length; i++) {
      Rate rate = rates.get(i);
      long used = states[i].used(rate, now);
      highest[i] = Math.max(highest[i], used + cost);
      if (used > 0 && rate.algorithm() == Algorithm.LEAKY_BUCKET) {
        highest[states.length] =
            Math.max(highest[states.length], states[i].timeUntilIdle(rate, now));
      }
      if (counted) {
        states[i].charge(rate, cost, now);
      }
    }
    return growth();
  }

  /** Forgets what the client has used, but not its peaks. */
  void clear(List<Rate> rates) {
    Arrays.setAll(states, i -> rates.get(i).algorithm().newState());
  }

  /** Drops what has expired, and gives the bytes that the states still hold beyond their least. */
  long shrink(List<Rate> rates, long now) {
    long bytes = 0;
    for (int i = 0; i < states.length; i++) {
      states[i].used(rates.get(i), now);
      states[i].takeGrowth();
      bytes += states[i].growthTaken();
    }
    return bytes;
  }

  /** Stops following the client, whom no advice can then promise to spare. */
  void giveUp() {
    states = new LimiterState[0];
    Arrays.fill(highest, UNKNOWN);
  }

  private int growth() {
    int bytes = 0;
    for (LimiterState state : states) {
      bytes += state.takeGrowth();
    }
    return bytes;
  }
}
