package dev.weir.internal.counting;

import java.util.concurrent.atomic.AtomicLong;

/** Ids from this JVM alone. */
record MemoryIds(IdRange range, AtomicLong last) implements Ids {
  @Override
  public long next() {
    return last.updateAndGet(
        id -> {
          if (id >= range.ceiling()) {
            throw range.exhausted();
          }
          return id + 1;
        });
  }

  @Override
  public void raise(long floor) {
    last.accumulateAndGet(floor, Math::max);
  }
}
