package dev.weir.internal.store.memory;

import dev.weir.internal.store.algorithm.Quota;
import dev.weir.internal.store.algorithm.Tally;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The tallies of one budget, by key. */
final class Table {
  /** In {@link Tally#refusedUntil}: the tally has left its table, so look the key up again. */
  private static final long DROPPED = -1;

  private static final int RETIRED = Integer.MIN_VALUE / 2;
  private static final int SAMPLE = 8;
  private static final int LONGEST_SEARCH = 64;

  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private final AtomicInteger size = new AtomicInteger();
  private final AtomicLong growth = new AtomicLong();
  private final Capacity capacity;
  private final InstantSource clock;

  /** That of the first key. Other keys may be on other plans, so only its shape counts. */
  private final Quota quota;

  private final Tally overflow;

  /** Eviction goes round the table. Each thread takes a hand of its own, so none waits. */
  private final Queue<Iterator<Map.Entry<String, Tally>>> hands = new ConcurrentLinkedQueue<>();

  Table(Quota quota, Tally overflow, Capacity capacity, InstantSource clock) {
    this.quota = quota;
    this.overflow = overflow;
    this.capacity = capacity;
    this.clock = clock;
  }

  /** To be asked under the tally's monitor. */
  static boolean isDropped(Tally tally) {
    return tally.refusedUntil == DROPPED;
  }

  @Nullable Tally get(String key) {
    return tallies.get(key);
  }

  /** The one tally that all keys share for which there is no room. */
  Tally overflow() {
    return overflow;
  }

  /** The part of the store that it takes. */
  double share() {
    return capacity.shareOf(size.get(), growth.get());
  }

  /** Counts the bytes that one of its tallies has gained or lost. */
  void grow(long bytes) {
    if (bytes != 0) {
      growth.addAndGet(bytes);
      capacity.growth.addAndGet(bytes);
    }
  }

  /** Gives the key's tally, which is the new one unless another came first; null if retired. */
  @Nullable Tally add(String key, Tally tally) {
    if (size.incrementAndGet() < 0) {
      return null;
    }
    Tally first = tallies.putIfAbsent(key, tally);
    if (first != null) {
      size.decrementAndGet();
      return first;
    }
    capacity.keys.incrementAndGet();
    return tally;
  }

  void remove(String key) {
    Tally tally = tallies.get(key);
    if (tally != null) {
      synchronized (tally) {
        drop(key, tally);
      }
    }
  }

  /** Drops the keys that have nothing in use. */
  void sweep() {
    tallies.forEach((key, tally) -> dropIfUsingAtMost(0, key, tally));
  }

  /** Closes the table for good if it holds nothing. */
  boolean retire() {
    boolean retired = worth(overflow) == 0 && size.compareAndSet(0, RETIRED);
    if (retired) {
      grow(-growth.get());
    }
    return retired;
  }

  /** Drops the least used of a few keys, but never one that is being refused or is spared. */
  boolean evict(List<Tally> spared) {
    Iterator<Map.Entry<String, Tally>> hand = hands.poll();
    hand = hand == null ? Collections.emptyIterator() : hand;
    Map.Entry<String, Tally> victim = null;
    long least = Long.MAX_VALUE;
    for (int seen = 0; least > 0 && seen < (victim == null ? LONGEST_SEARCH : SAMPLE); seen++) {
      hand = hand.hasNext() ? hand : tallies.entrySet().iterator();
      if (hand.hasNext()) {
        Map.Entry<String, Tally> entry = hand.next();
        long worth = spared.contains(entry.getValue()) ? Long.MAX_VALUE : worth(entry.getValue());
        if (worth < least) {
          least = worth;
          victim = entry;
        }
      }
    }
    hands.add(hand);
    if (victim != null) {
      dropIfUsingAtMost(least, victim.getKey(), victim.getValue());
    }
    return victim != null;
  }

  /**
   * What would be lost with a tally. The clock is read under its monitor, since a time from before
   * its last charge would look like a step back.
   */
  private long worth(Tally tally) {
    synchronized (tally) {
      if (isDropped(tally)) {
        return 0;
      }
      long now = clock.millis();
      long used = tally.usedAsCharged(quota, now);
      grow(tally.takeGrowth());
      return used > 0 && now < tally.refusedUntil ? Long.MAX_VALUE : used;
    }
  }

  private void dropIfUsingAtMost(long permits, String key, Tally tally) {
    synchronized (tally) {
      if (worth(tally) <= permits) {
        drop(key, tally);
      }
    }
  }

  private void drop(String key, Tally tally) {
    if (tallies.remove(key, tally)) {
      tally.refusedUntil = DROPPED;
      size.decrementAndGet();
      capacity.keys.decrementAndGet();
      grow(-tally.growthTaken());
    }
  }
}
