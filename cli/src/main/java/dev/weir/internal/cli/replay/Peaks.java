package dev.weir.internal.cli.replay;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.LimiterState;
import dev.weir.internal.store.algorithm.Rate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The most that one client has asked of each rate of a limit. Its states refuse nothing, so a peak
 * is the least that a rate must allow to spare the client.
 */
final class Peaks {
  /** The peak of a client that was too busy to follow. */
  static final long UNKNOWN = Long.MAX_VALUE;

  /** One for each state, and then the longest wait for a turn, in milliseconds. */
  private final long[] highest;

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

  /**
   * The rates to follow a client against: those given, and then an exact twin of each rolling
   * window, which counts as that window would with few permits.
   */
  static List<Rate> withTwins(List<Rate> rates) {
    return Stream.concat(
            rates.stream(),
            rates.stream()
                .filter(Peaks::isRolling)
                .map(rate -> new Rate(rate.algorithm(), Rate.SLICES, rate.period())))
        .toList();
  }

  /**
   * For each of the rates without their twins, the permits from which on the client is spared; and
   * then its longest wait for a turn.
   */
  long[] needed(List<Rate> rates) {
    long[] needed = Arrays.copyOf(highest, rates.size() + 1);
    int twin = rates.size();
    for (int i = 0; i < rates.size(); i++) {
      if (isRolling(rates.get(i))) {
        needed[i] = highest[i] <= Rate.SLICES + 1 ? highest[twin] : highest[i];
        twin++;
      }
    }
    needed[rates.size()] = highest[twin];
    return needed;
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
      } else if (isRolling(rate)) {
        // A charge that is refunded has still made its entry later.
        states[i].charge(rate, cost, now);
        states[i].refund(rate, cost, now + rate.period(), now);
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

  private static boolean isRolling(Rate rate) {
    return rate.algorithm() == Algorithm.ROLLING_WINDOW;
  }

  private int growth() {
    int bytes = 0;
    for (LimiterState state : states) {
      bytes += state.takeGrowth();
    }
    return bytes;
  }
}
