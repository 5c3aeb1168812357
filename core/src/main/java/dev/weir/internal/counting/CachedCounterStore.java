package dev.weir.internal.counting;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Repeats a total that was read a moment ago. */
final class CachedCounterStore implements CounterStore {
  private static final int MAX_KEYS = 10_000;

  private record Reading(long total, long expires) {}

  private final Map<String, Reading> readings = new ConcurrentHashMap<>();
  private final CounterStore totals;
  private final long millis;
  private final LongSupplier ticker;

  CachedCounterStore(CounterStore totals, long millis, LongSupplier ticker) {
    this.totals = totals;
    this.millis = millis;
    this.ticker = ticker;
  }

  @Override
  public long add(String key, long delta) {
    return totals.add(key, delta);
  }

  @Override
  public long get(String key) {
    long now = ticker.getAsLong();
    Reading reading = readings.get(key);
    if (reading == null || reading.expires() <= now) {
      reading = new Reading(totals.get(key), now + millis);
      if (readings.size() >= MAX_KEYS) {
        readings.clear();
      }
      readings.put(key, reading);
    }
    return reading.total();
  }

  @Override
  public boolean once(String key, String member, boolean in) {
    return totals.once(key, member, in);
  }

  @Override
  public long drain(String key, String id) {
    readings.remove(key);
    return totals.drain(key, id);
  }
}
