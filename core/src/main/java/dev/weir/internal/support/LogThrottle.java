package dev.weir.internal.support;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Keeps something that can happen on every request from flooding the log. */
public final class LogThrottle {
  private volatile boolean pending = true;
  private final long interval;
  private final LongSupplier nanoTime;
  private final AtomicLong next;

  LogThrottle(Duration interval, LongSupplier nanoTime) {
    this.interval = interval.toNanos();
    this.nanoTime = nanoTime;
    this.next = new AtomicLong(nanoTime.getAsLong());
  }

  /** Due at first, and then at most once a minute. */
  public static LogThrottle everyMinute() {
    return new LogThrottle(Duration.ofMinutes(1), System::nanoTime);
  }

  /** Due only the first time. */
  public static LogThrottle once() {
    return new LogThrottle(Duration.ofDays(100 * 365), System::nanoTime);
  }

  /** Whether it has never been due. That is quicker to ask, since it reads no clock. */
  public boolean isPending() {
    return pending;
  }

  /** Whether to log this time. */
  public boolean due() {
    long now = nanoTime.getAsLong();
    long due = next.get();
    if (now - due < 0 || !next.compareAndSet(due, now + interval)) {
      return false;
    }
    pending = false;
    return true;
  }
}
