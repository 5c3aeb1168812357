package dev.weir.testkit;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * A clock that stands still while this JVM is kept from running, by a garbage collection or by a
 * busy machine. A test can hold a wait to a tight bound on it, however loaded the machine is.
 *
 * <p>Its thread sleeps a millisecond at a time. Whatever a sleep takes beyond two is a stall.
 */
public final class RunningClock implements AutoCloseable {
  private static final long TICK = Duration.ofMillis(1).toNanos();

  private volatile long nanos;
  private volatile boolean closed;

  /** Starts it at zero. */
  public RunningClock() {
    Crowd.startDaemon(this::run);
  }

  /** The nanoseconds for which the JVM has been able to run. */
  public long nanos() {
    return nanos;
  }

  @Override
  public void close() {
    closed = true;
  }

  private void run() {
    long total = 0;
    for (long last = System.nanoTime(); !closed; ) {
      LockSupport.parkNanos(TICK);
      long now = System.nanoTime();
      total += Math.min(now - last, 2 * TICK);
      nanos = total;
      last = now;
    }
  }
}
