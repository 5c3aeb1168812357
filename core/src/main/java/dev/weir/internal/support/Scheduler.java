package dev.weir.internal.support;

import static dev.weir.internal.support.Log.LOG;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread for short, repeated tasks, which outlives any failure of theirs.
 *
 * <p>The JDK's scheduled executor would not do: its worker allocates in order to wait, so it dies
 * when the application runs out of memory for a moment, and takes all tasks with it.
 */
public final class Scheduler implements AutoCloseable {
  private static final Duration SWEEP = Duration.ofSeconds(15);

  private final List<Task> tasks = new CopyOnWriteArrayList<>();
  private final DaemonThreadFactory daemons;
  private final Thread thread;
  private volatile boolean closed;

  /** Starts a Weir's main thread for such tasks. */
  public Scheduler() {
    this("weir-scheduler");
  }

  /** Starts one for tasks that must not wait for others, or hold them up. */
  public Scheduler(String threadName) {
    this.daemons = new DaemonThreadFactory(threadName);
    this.thread = daemons.newThread(this::runUntilClosed);
    thread.start();
  }

  /** Milliseconds that never step back. */
  public static long ticks() {
    return System.nanoTime() / 1_000_000;
  }

  /** Repeats a task until this is closed, with a pause of the interval before each run. */
  public void every(Duration interval, Runnable task) {
    tasks.add(new Task(interval.toNanos(), task));
    LockSupport.unpark(thread);
  }

  /** Repeats a task that frees memory. */
  public void sweep(Runnable task) {
    every(SWEEP, task);
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    daemons.awaitEnd();
  }

  /** The loop itself allocates nothing, not even an iterator. */
  private void runUntilClosed() {
    while (!closed) {
      long pause = SWEEP.toNanos();
      for (int i = 0; i < tasks.size() && !closed; i++) {
        tasks.get(i).runIfDue();
      }
      for (int i = 0; i < tasks.size(); i++) {
        pause = Math.min(pause, tasks.get(i).due - System.nanoTime());
      }
      LockSupport.parkNanos(pause);
      // A stray interrupt would end every later pause at once.
      Thread.interrupted();
    }
  }

  private static final class Task {
    private final LogThrottle failureReport = LogThrottle.everyMinute();
    private final long interval;
    private final Runnable work;
    private long due;

    Task(long interval, Runnable work) {
      this.interval = interval;
      this.work = work;
      this.due = System.nanoTime() + interval;
    }

    void runIfDue() {
      if (System.nanoTime() - due < 0) {
        return;
      }
      try {
        work.run();
      } catch (Throwable failure) {
        report(failure);
      }
      due = System.nanoTime() + interval;
    }

    private void report(Throwable failure) {
      try {
        if (failureReport.due()) {
          LOG.error("A background task of Weir's failed, and will run again", failure);
        }
      } catch (Throwable unlogged) {
        // There is no memory left to log with.
      }
    }
  }
}
