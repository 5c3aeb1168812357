package dev.weir.agent.programs;

import dev.weir.agent.Attempts;
import dev.weir.annotation.RateLimit;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Prints how many calls from 200 virtual threads are admitted. */
public final class VirtualThreads {
  @RateLimit(value = "500/d", key = "global")
  static void work() {
    Thread.yield();
  }

  public static void main(String[] arguments) throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    Callable<Integer> task = () -> Attempts.admitted(VirtualThreads::work);
    int admitted = 0;
    for (Future<Integer> result : threads.invokeAll(Collections.nCopies(200, task))) {
      admitted += result.get();
    }
    System.out.println(admitted);
  }
}
