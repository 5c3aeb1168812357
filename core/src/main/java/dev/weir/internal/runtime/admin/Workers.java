package dev.weir.internal.runtime.admin;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The admin port's threads for slow work, each of which exists only while it is used. They are
 * apart so that an action or a reading that waits for Redis does not make the page look frozen.
 *
 * @param state puts together what the page shows
 * @param fleet reads the fleet from Redis
 * @param actions looks keys up, and makes changes
 */
record Workers(ExecutorService state, ExecutorService fleet, ExecutorService actions)
    implements AutoCloseable {
  Workers(ThreadFactory threads) {
    this(oneThread(threads), oneThread(threads), oneThread(threads));
  }

  @Override
  public void close() {
    List.of(state, fleet, actions).forEach(ExecutorService::shutdownNow);
  }

  private static ExecutorService oneThread(ThreadFactory threads) {
    return new ThreadPoolExecutor(0, 1, 1, MINUTES, new LinkedBlockingQueue<>(), threads);
  }
}
