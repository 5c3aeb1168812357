package dev.weir.internal.log;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps something that can happen on every request from flooding the log. */
public final class Occasionally {
  private final long interval;
  private final AtomicLong next = new AtomicLong(System.nanoTime());

  private Occasionally(Duration interval) {
    this.interval = interval.toNanos();
  }

  /** Due at first, and then at most once a minute. */
  public static Occasionally everyMinute() {
    return new Occasionally(Duration.ofMinutes(1));
  }

  /** Due only the first time. */
  public static Occasionally once() {
    return new Occasionally(Duration.ofDays(100 * 365));
  }

  /** Whether to log this time. */
  public boolean due() {
    long now = System.nanoTime();
    long due = next.get();
    return now - due >= 0 && next.compareAndSet(due, now + interval);
  }
}
