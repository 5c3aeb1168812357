package dev.weir.internal.thread;

import static dev.weir.internal.log.Log.LOG;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The one thread for a Weir's short, repeated tasks. */
public final class Housekeeping implements AutoCloseable {
  private static final Duration SWEEP = Duration.ofSeconds(15);

  private final Daemons daemons = new Daemons("weir-housekeeping");
  private final ScheduledExecutorService thread =
      new ScheduledThreadPoolExecutor(1, daemons, new ThreadPoolExecutor.DiscardPolicy());

  /** Milliseconds that never step back. */
  public static long ticks() {
    return System.nanoTime() / 1_000_000;
  }

  /** Repeats a task until this is closed. One failure does not end it. */
  @SuppressWarnings("FutureReturnValueIgnored") // it ends with the thread
  public void every(Duration interval, Runnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            LOG.error("Weir failed in its housekeeping", e);
          }
        };
    thread.scheduleWithFixedDelay(
        guarded, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Repeats a task that frees memory. */
  public void sweep(Runnable task) {
    every(SWEEP, task);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    daemons.awaitEnd();
  }
}
