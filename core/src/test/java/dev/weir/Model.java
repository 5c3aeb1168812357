package dev.weir;

import dev.weir.internal.store.algorithm.Bounds;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * A limit as its definition reads. It remembers every charge, works out usage from the whole
 * history each time, and finds waits by searching.
 */
final class Model {
  static final long NEVER = Long.MAX_VALUE;

  /** A cost, and the permits of the limit that it was charged under. */
  record Charge(long time, long cost, long permits) {}

  /** The permits in use at a time that is not before the last charge. */
  interface Usage {
    long at(long now, long permits, long period, List<Charge> history);
  }

  private final List<Charge> history = new ArrayList<>();
  private final Usage usage;
  private final long period;

  /** It may change, as when a key moves to another plan. */
  long permits;

  Model(Usage usage, long permits, long period) {
    this.usage = usage;
    this.permits = permits;
    this.period = period;
  }

  /** Above 64 permits, a charge is as old as the last of those that follow it in its slice. */
  static long rollingWindow(long now, long permits, long period, List<Charge> history) {
    long slice = (period + 63) / 64;
    long used = 0;
    long time = 0;
    Charge next = null;
    for (int i = history.size() - 1; i >= 0; i--) {
      Charge charge = history.get(i);
      boolean joined =
          next != null
              && (next.time == charge.time
                  || (next.permits > 64 && next.time / slice == charge.time / slice));
      time = joined ? time : charge.time;
      used += time > now - period ? charge.cost : 0;
      next = charge;
    }
    return used;
  }

  static long fixedWindow(long now, long permits, long period, List<Charge> history) {
    long opened = 0;
    for (Charge charge : history) {
      opened = charge.time >= opened + period ? charge.time : opened;
    }
    return now < opened + period ? sum(history, opened, opened + period) : 0;
  }

  static long weightedWindow(long now, long permits, long period, List<Charge> history) {
    long start = now / period * period;
    return BigDecimal.valueOf(sum(history, start - period, start))
            .multiply(BigDecimal.valueOf(start + period - now))
            .divide(BigDecimal.valueOf(period), 0, RoundingMode.CEILING)
            .longValueExact()
        + sum(history, start, start + period);
  }

  static long slidingWindow(long now, long permits, long period, List<Charge> history) {
    return sum(history, now - period + 1, now + 1);
  }

  /** The tokens missing: the most by which any run of charges up to now has outrun the refill. */
  static long tokenBucket(long now, long permits, long period, List<Charge> history) {
    long missing = 0;
    long charged = 0;
    for (int i = history.size() - 1; i >= 0; i--) {
      charged += history.get(i).cost;
      long refilled =
          BigDecimal.valueOf(now - history.get(i).time)
              .multiply(BigDecimal.valueOf(permits))
              .divide(BigDecimal.valueOf(period), 0, RoundingMode.FLOOR)
              .min(BigDecimal.valueOf(charged))
              .longValueExact();
      missing = Math.max(missing, charged - refilled);
    }
    return missing;
  }

  /**
   * The same where the rate changes. Since its last charge a bucket has refilled at the rate of
   * whoever asks, and it is full at the latest when the rate of that charge has filled it.
   */
  static long tokenBucketOfChangingRate(long now, long permits, long period, List<Charge> history) {
    long missing = 0; // in tokens × period, so that nothing is rounded
    long last = 0;
    long full = 0;
    for (Charge charge : history) {
      missing =
          charge.time >= full ? 0 : Math.max(0, missing - (charge.time - last) * charge.permits);
      missing += charge.cost * period;
      last = charge.time;
      full = last + Math.max(2, -Math.floorDiv(-missing, charge.permits));
    }
    return now >= full ? 0 : Math.max(0, -Math.floorDiv((now - last) * permits - missing, period));
  }

  void charge(long now, long cost) {
    history.add(new Charge(now, cost, permits));
  }

  /** Charges without asking, up to the most that a key can owe. */
  void force(long now, long cost) {
    charge(now, Math.min(cost, Bounds.MAX_USED - usage.at(now, permits, period, history)));
  }

  /** Rewrites history as if the charge had been less. A key with nothing in use starts afresh. */
  void refund(long now, Charge charge, long amount) {
    int index = history.indexOf(charge);
    if (index >= 0) {
      history.set(index, new Charge(charge.time, charge.cost - amount, charge.permits));
    }
    if (usage.at(now, permits, period, history) == 0) {
      reset();
    }
  }

  void reset() {
    history.clear();
  }

  long remaining(long now) {
    return Math.max(0, permits - usage.at(now, permits, period, history));
  }

  /** The permits in use under the limit of the last charge. */
  long usedAsCharged(long now) {
    return history.isEmpty()
        ? 0
        : usage.at(now, history.get(history.size() - 1).permits, period, history);
  }

  /** The time until more remains than does now, or zero if everything does. */
  long refill(long now) {
    return remaining(now) == permits ? 0 : waitFor(now, remaining(now) + 1);
  }

  /** The shortest wait after which a cost fits. */
  long waitFor(long now, long cost) {
    if (cost > permits) {
      return NEVER;
    }
    long low = 0;
    long high = 3 * period;
    while (low < high) {
      long middle = (low + high) / 2;
      if (remaining(now + middle) >= cost) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static long sum(List<Charge> history, long from, long until) {
    return history.stream()
        .filter(charge -> charge.time >= from && charge.time < until)
        .mapToLong(Charge::cost)
        .sum();
  }
}
