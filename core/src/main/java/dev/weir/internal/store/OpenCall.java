package dev.weir.internal.store;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What must happen when an allowed call ends. Each future completes when the store has answered.
 */
public interface OpenCall {
  /** Frees the call's concurrency slots. Only the first time counts. */
  CompletableFuture<?> release();

  /** Also settles the charges that depend on how it ended. */
  default CompletableFuture<?> complete(int status, @Nullable Throwable error) {
    return release();
  }
}
