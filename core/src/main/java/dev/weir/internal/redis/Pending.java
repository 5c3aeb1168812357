package dev.weir.internal.redis;

import java.util.concurrent.CompletableFuture;

/**
 * An answer that Redis has yet to give. It completes on an I/O thread, or fails with {@link
 * Unanswered}. It may do either after its deadline, unless whoever waits expires it.
 */
public abstract class Pending<T> extends CompletableFuture<T> {
  /** The {@link System#nanoTime} after which nobody waits for it. */
  public final long deadline;

  Pending(long deadline) {
    this.deadline = deadline;
  }

  /** Fails it, unless it is complete. If it has not been sent, it never will be. */
  public abstract void expire();
}
