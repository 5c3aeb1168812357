package dev.weir.internal.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.internal.redis.Pending;
import dev.weir.internal.redis.Unanswered;
import dev.weir.internal.thread.Daemons;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Waits for Redis until a deadline and no longer, on the caller's thread or without one. */
final class Deadlines implements AutoCloseable {
  private final Yielding yielding = new Yielding(System::nanoTime, Thread::yield);
  private final Duration timeout;
  private final Timer timer =
      new HashedWheelTimer(new Daemons("weir-deadlines"), 10, MILLISECONDS, 512, false);

  private final Daemons daemons = new Daemons("weir-callbacks");

  /** Runs what callers chain to their futures, which on the I/O thread could stall everyone. */
  private final ForkJoinPool callbacks =
      new ForkJoinPool(
          Math.max(2, Runtime.getRuntime().availableProcessors()),
          pool -> daemons.adopt(new ForkJoinWorkerThread(pool) {}),
          null,
          true);

  Deadlines(Duration timeout) {
    this.timeout = timeout;
  }

  /** The deadline of something that starts now, as a {@link System#nanoTime}. */
  long next() {
    return System.nanoTime() + timeout.toNanos();
  }

  /**
   * Gives the answer, or else the fallback's. An interrupt is kept for the caller. The timer ends
   * the wait, which is cheaper than a timeout in the kernel for each caller.
   */
  <T> T await(Pending<T> answer, Function<Unanswered, T> fallback) {
    yielding.until(answer, answer.deadline);
    Timeout alarm = answer.isDone() ? null : alarm(answer);
    try {
      return answer.join();
    } catch (CompletionException e) {
      return fallback.apply((Unanswered) Objects.requireNonNull(e.getCause()));
    } finally {
      if (alarm != null) {
        alarm.cancel();
      }
    }
  }

  /** Like {@link #await}, for a caller who does not block. */
  <T> CompletableFuture<T> watch(Pending<T> answer, Function<Unanswered, T> fallback) {
    Timeout alarm = answer.isDone() ? null : alarm(answer);
    if (alarm == null) {
      return answer.exceptionally(failure -> fallback.apply((Unanswered) failure));
    }
    return answer.handleAsync(
        (value, failure) -> {
          alarm.cancel();
          return failure == null ? value : fallback.apply((Unanswered) failure);
        },
        this::callBack);
  }

  /** Ends every wait that is still open. */
  @Override
  public void close() {
    for (Timeout open : timer.stop()) {
      try {
        open.task().run(open);
      } catch (Exception e) {
        throw new IllegalStateException("an alarm only completes a future", e);
      }
    }
    callbacks.shutdown();
    daemons.awaitEnd();
  }

  private @Nullable Timeout alarm(Pending<?> answer) {
    try {
      return timer.newTimeout(
          expired -> answer.expire(), answer.deadline - System.nanoTime(), NANOSECONDS);
    } catch (IllegalStateException closed) {
      answer.expire();
      return null;
    }
  }

  private void callBack(Runnable task) {
    try {
      callbacks.execute(task);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }
}
