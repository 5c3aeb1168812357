package dev.weir.testkit;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that stands still until a test moves it. It starts at the top of an hour. */
public final class HandSetClock implements InstantSource {
  private final AtomicLong now = new AtomicLong(1_800_000_000_000L);

  /** Moves it on, or back if the number is negative. */
  public void advance(long millis) {
    now.addAndGet(millis);
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now.get());
  }
}
