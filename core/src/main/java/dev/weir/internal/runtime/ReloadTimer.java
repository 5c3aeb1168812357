package dev.weir.internal.runtime;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.support.DaemonThreadFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Has the rules file looked at on a thread of its own, since a read can hang, as on a lost network
 * mount. Such a read is given up for a new one. No interrupt frees a thread from the kernel, so
 * each new one gets twice the time, and a day of hanging costs 15 threads.
 */
final class ReloadTimer implements AutoCloseable {
  private static final long FIRST_TIMEOUT = 5;

  private final DaemonThreadFactory daemons = new DaemonThreadFactory("weir-reload");
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          1,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          daemons,
          new ThreadPoolExecutor.DiscardPolicy());
  private final ConfigReloader rules;
  private final String file;
  private Future<?> look = CompletableFuture.completedFuture(null);
  private long timeout = FIRST_TIMEOUT;
  private long waited;

  ReloadTimer(ConfigReloader rules, String file) {
    this.rules = rules;
    this.file = file;
    threads.prestartCoreThread();
  }

  /** To be called every second, by one thread. It never waits. */
  void tick() {
    if (look.isDone()) {
      if (timeout > FIRST_TIMEOUT) {
        LOG.info("Weir's reads of {} no longer hang", file);
      }
      timeout = FIRST_TIMEOUT;
      lookAgain();
    } else if (++waited >= timeout) {
      rules.reportHang("%s: reading it has hung for %d s; trying again".formatted(file, waited));
      look.cancel(true);
      timeout *= 2;
      lookAgain();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    daemons.awaitEnd();
  }

  private void lookAgain() {
    waited = 0;
    look = threads.submit(this::poll);
  }

  private void poll() {
    try {
      rules.poll();
    } catch (RuntimeException | Error e) {
      LOG.error("Weir failed to reload {}, and will try again", file, e);
    }
  }
}
