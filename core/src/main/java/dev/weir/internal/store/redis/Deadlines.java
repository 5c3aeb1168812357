package dev.weir.internal.store.redis;

import dev.weir.internal.support.Scheduler;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Ends the wait for answers that are late.
 *
 * <p>Its clock stands still while the JVM is paused, as by a long garbage collection. Otherwise
 * every deadline would pass during the pause, although the replies have long arrived and only need
 * to be read.
 */
public final class Deadlines implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(10);

  private final Queue<PendingReply<?>> awaited = new ConcurrentLinkedQueue<>();
  private final Scheduler timer = new Scheduler("weir-deadlines");
  private final long timeout;

  /** The most that one tick counts for. A tick that takes longer has met a pause. */
  private final long longestTick;

  private long lastTick = System.nanoTime();
  private volatile long now;
  private volatile boolean closed;

  Deadlines(Duration timeout) {
    this.timeout = timeout.toNanos();
    this.longestTick = Math.max(TICK.toNanos() * 3 / 2, this.timeout / 4);
    timer.every(TICK, this::tick);
  }

  /** The nanoseconds for which the JVM had run at the last tick. */
  public long now() {
    return now;
  }

  /** The deadline of something that starts now, which may be nearly a tick after the last. */
  public long next() {
    return now + TICK.toNanos() + timeout;
  }

  /** Expires an answer at its deadline, unless it has come by then. */
  void watch(PendingReply<?> answer) {
    if (!answer.isDone()) {
      awaited.add(answer);
      if (closed) {
        answer.expire();
      }
    }
  }

  /** Ends every wait that is still open. */
  @Override
  public void close() {
    closed = true;
    timer.close();
    awaited.removeIf(this::endIfLate);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only the timer writes it
  private void tick() {
    long time = System.nanoTime();
    now += Math.min(time - lastTick, longestTick);
    lastTick = time;
    awaited.removeIf(this::endIfLate);
  }

  private boolean endIfLate(PendingReply<?> answer) {
    if (!answer.isDone() && (closed || now >= answer.deadline)) {
      answer.expire();
    }
    return answer.isDone();
  }
}
