package dev.weir.internal.support;

import static dev.weir.internal.support.Log.LOG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;

/**
 * Runs short tasks one at a time and in order, so that the state which only they touch needs no
 * lock. It has a thread only while it has tasks. Once it is closed, it drops those that it gets.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a task's failure is logged
public final class EventLoop implements Executor, AutoCloseable {
  private static final long IDLE_SECONDS = 10;

  private final DaemonThreadFactory daemons;
  private final ScheduledThreadPoolExecutor thread;

  /** Makes one whose thread has this name. */
  public EventLoop(String threadName) {
    daemons = new DaemonThreadFactory(threadName);
    thread = new ScheduledThreadPoolExecutor(1, daemons, new DiscardPolicy());
    thread.setKeepAliveTime(IDLE_SECONDS, SECONDS);
    thread.allowCoreThreadTimeOut(true);
    thread.setRemoveOnCancelPolicy(true);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  @Override
  public void execute(Runnable task) {
    after(0, task);
  }

  /** Runs a task after some milliseconds, unless it is cancelled. */
  public Future<?> after(long millis, Runnable task) {
    return thread.schedule(() -> run(task), millis, MILLISECONDS);
  }

  /** Runs a task when a future completes, in whatever way. */
  public void when(CompletableFuture<?> event, Runnable task) {
    event.whenComplete((value, failure) -> execute(task));
  }

  /** Runs a task once: when a future completes, or after some milliseconds if that is sooner. */
  public void whenOrAfter(CompletableFuture<?> event, long millis, Runnable task) {
    Future<?> timer = after(millis, task);
    when(
        event,
        () -> {
          if (timer.cancel(false)) {
            task.run();
          }
        });
  }

  @Override
  public void close() {
    thread.shutdown();
    daemons.awaitEnd();
  }

  private static void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error failure) {
      LOG.error("A background task of Weir's failed", failure);
    }
  }
}
