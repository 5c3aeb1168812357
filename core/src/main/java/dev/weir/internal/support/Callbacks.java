package dev.weir.internal.support;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;

/**
 * Runs what the application chains to Weir's futures, which on the I/O thread could stall everyone.
 * A slow callback delays only other callbacks and, for a moment, the next waiter in its queue.
 */
public final class Callbacks implements Executor, AutoCloseable {
  private final DaemonThreadFactory daemons = new DaemonThreadFactory("weir-callbacks");
  private final ForkJoinPool pool =
      new ForkJoinPool(
          Math.max(2, Runtime.getRuntime().availableProcessors()),
          own -> daemons.adopt(new ForkJoinWorkerThread(own) {}),
          null,
          true);

  /** Once this is closed, the task runs on the calling thread. */
  @Override
  public void execute(Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }

  @Override
  public void close() {
    pool.shutdown();
    daemons.awaitEnd();
  }
}
