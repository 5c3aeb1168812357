package dev.weir.testkit;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;

/** Threads that start at the same moment. */
public final class Crowd {
  private Crowd() {}

  /** Runs the work on each thread, given its number, and fails if any throws or does not end. */
  public static void run(int threads, IntConsumer work) {
    Phaser start = new Phaser(threads);
    CompletableFuture<?>[] runs = new CompletableFuture<?>[threads];
    for (int i = 0; i < threads; i++) {
      int number = i;
      Runnable run =
          () -> {
            start.arriveAndAwaitAdvance();
            work.accept(number);
          };
      runs[i] = CompletableFuture.runAsync(run, Crowd::startDaemon);
    }
    CompletableFuture<Void> all = CompletableFuture.allOf(runs);
    Await.until("all " + threads + " threads end", all::isDone);
    all.join();
  }

  /** Runs a task on a thread that cannot keep the JVM alive. */
  public static void startDaemon(Runnable task) {
    Thread thread = new Thread(task, "crowd");
    thread.setDaemon(true);
    thread.start();
  }
}
