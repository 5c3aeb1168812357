package dev.weir.internal.enforce;

import dev.weir.Decision;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.algorithm.Bounds;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A decision that has charged a key for code, which can still say what the work has really cost.
 */
final class Grant implements Decision {
  final LimitResult result;
  private final LongFunction<CompletableFuture<?>> settlement;

  /** Whether the caller's thread may wait for the store. */
  private final boolean blocking;

  private boolean settled;

  Grant(LimitResult result, LongFunction<CompletableFuture<?>> settlement, boolean blocking) {
    this.result = result;
    this.settlement = settlement;
    this.blocking = blocking;
  }

  /** What a reservation is to the code that made it. */
  static Decision of(Reservation reservation, boolean blocking) {
    LimitResult result = reservation.result();
    return result.allowed() ? new Grant(result, reservation::settleCost, blocking) : result;
  }

  @Override
  public void settle(long actual) {
    Bounds.actualCost(actual);
    if (isFirstSettlement()) {
      CompletableFuture<?> done = settlement.apply(actual);
      if (blocking) {
        done.join();
      }
    }
  }

  @Override
  public boolean allowed() {
    return result.allowed();
  }

  @Override
  public long limit() {
    return result.limit();
  }

  @Override
  public long remaining() {
    return result.remaining();
  }

  @Override
  public boolean retryable() {
    return result.retryable();
  }

  @Override
  public Duration retryAfter() {
    return result.retryAfter();
  }

  @Override
  public Duration resetAfter() {
    return result.resetAfter();
  }

  @Override
  public boolean degraded() {
    return result.degraded();
  }

  @Override
  public String toString() {
    return result.toString();
  }

  @Override
  public void release() {
    result.release();
  }

  @Override
  public void complete(int status, @Nullable Throwable error) {
    result.complete(status, error);
  }

  private synchronized boolean isFirstSettlement() {
    boolean first = !settled;
    settled = true;
    return first;
  }
}
