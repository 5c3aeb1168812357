package dev.weir.internal.support;

import io.netty.util.concurrent.GlobalEventExecutor;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Some of Weir's threads, which hold up neither the JVM's exit nor an undeployed application. */
public final class DaemonThreadFactory implements ThreadFactory {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final String name;

  /** Makes a factory for threads of this name. */
  public DaemonThreadFactory(String name) {
    this.name = name;
  }

  /**
   * Runs a task on a thread of its own and waits a while for it. Whatever touches Netty must, since
   * its thread-locals on an application's thread would hold that application once it is undeployed.
   */
  public static void runApart(Runnable task) {
    DaemonThreadFactory apart = new DaemonThreadFactory("weir-errand");
    apart.newThread(task).start();
    apart.awaitEnd();
  }

  /**
   * A shutdown wakes a thread of Netty's for a second, and a container would call it a leak. On the
   * class path, Weir is in no application that could be undeployed.
   */
  public static void awaitNetty() {
    if (ClassLoader.getSystemClassLoader().equals(DaemonThreadFactory.class.getClassLoader())) {
      return;
    }
    try {
      GlobalEventExecutor.INSTANCE.awaitInactivity(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IllegalStateException neverStarted) {
      // There is nothing to wait for.
    }
  }

  /** Makes a thread that inherits nothing from the thread that happens to start it. */
  @Override
  public Thread newThread(Runnable task) {
    return adopt(new Thread(null, task, name, 0, false));
  }

  /** Makes a thread, which has not started, one of these. */
  public <T extends Thread> T adopt(T thread) {
    thread.setName(name);
    thread.setDaemon(true);
    thread.setContextClassLoader(DaemonThreadFactory.class.getClassLoader());
    threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
    threads.add(thread);
    return thread;
  }

  /** Waits for the threads of an executor that was shut down, since a container looks for them. */
  public void awaitEnd() {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    try {
      for (Thread thread : threads) {
        if (!thread.equals(Thread.currentThread())) {
          TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
