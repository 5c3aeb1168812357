package dev.weir.internal.store.redis;

import java.util.concurrent.CompletableFuture;

/**
 * An answer that Redis has yet to give. It completes on an I/O thread, or fails by its deadline.
 */
abstract class PendingReply<T> extends CompletableFuture<T> {
  /** When nobody waits for it any longer, by the clock of {@link Deadlines}. */
  final long deadline;

  PendingReply(long deadline) {
    this.deadline = deadline;
  }

  /** Fails it, unless it is complete. If it has not been sent, it never will be. */
  abstract void expire();
}
