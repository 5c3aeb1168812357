package dev.weir.internal.engine;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends a large number of background writes to Redis a few at a time. Sent all at once, they would
 * stand in the queue before requests' decisions, and most of them would miss their own deadline.
 */
public final class BulkWrites {
  /** Two full batches, so a decision waits for about one more round trip at most. */
  private static final int AT_A_TIME = 256;

  private CompletableFuture<?> last = CompletableFuture.completedFuture(this);

  /**
   * Writes some items, after those of earlier runs. A run ends early if Redis takes none of the
   * writes that were sent together.
   *
   * @param write gives whether Redis has taken the item's write, or null if it has nothing to write
   */
  public synchronized <T> CompletableFuture<?> run(
      Iterable<T> items, Function<T, @Nullable CompletableFuture<Boolean>> write) {
    last = last.handle((done, failure) -> items).thenCompose(all -> next(all.iterator(), write));
    return last;
  }

  private static <T> CompletableFuture<Void> next(
      Iterator<T> items, Function<T, @Nullable CompletableFuture<Boolean>> write) {
    List<CompletableFuture<Boolean>> sent = new ArrayList<>();
    while (sent.size() < AT_A_TIME && items.hasNext()) {
      CompletableFuture<Boolean> taken = write.apply(items.next());
      if (taken != null) {
        sent.add(taken);
      }
    }
    CompletableFuture<Void> all = CompletableFuture.allOf(sent.toArray(CompletableFuture[]::new));
    return all.thenCompose(
        done ->
            items.hasNext() && sent.stream().anyMatch(CompletableFuture::join)
                ? next(items, write)
                : all);
  }
}
