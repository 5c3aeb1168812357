package dev.weir.internal.engine;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.store.redis.KeyScheme;
import dev.weir.internal.store.redis.Operation;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs operations that have no meaning without Redis, in the decisions' batches and deadline. */
public interface RedisOperations {
  /** The way to name their keys. */
  KeyScheme keys();

  /**
   * Gives an operation's results.
   *
   * @throws StoreUnavailableException if Redis gives none in time
   * @throws IllegalStateException if a key holds something that Weir did not write
   */
  List<String> call(Operation operation);

  /** Like {@link #call}, but never blocks. It completes on an I/O thread. */
  CompletableFuture<List<String>> callAsync(Operation operation);

  /** What paces background writes, so that they do not hold up decisions. */
  BulkWrites bulkWrites();
}
