package dev.weir.internal.store;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Weir's threads, which hold up neither the JVM's exit nor an undeployed application. */
public final class Daemons {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private Daemons() {}

  /** Makes threads that inherit nothing from the thread that happens to start them. */
  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(null, task, name, 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(Daemons.class.getClassLoader());
      return thread;
    };
  }

  /** Stops an executor and waits for its threads, since a container looks for them right after. */
  public static void stop(ExecutorService executor) {
    executor.shutdownNow();
    finish(executor);
  }

  /** Like {@link #stop}, but lets the executor run the tasks that it has. */
  public static void finish(ExecutorService executor) {
    executor.shutdown();
    try {
      executor.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
