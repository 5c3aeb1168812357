package dev.weir.internal.enforce;

import dev.weir.Decision;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Bounds;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A decision that has charged a key for code, which can still say what the work has really cost.
 */
abstract class Grant implements Decision {
  final LimitResult result;

  /** Whether the caller's thread may wait for the store. */
  private final boolean blocking;

  private boolean settled;

  private Grant(LimitResult result, boolean blocking) {
    this.result = result;

    this.blocking = blocking;
  }

  /** What a reservation is to the code that made it. */
  static Decision of(Reservation reservation, boolean blocking) {
    LimitResult result = reservation.result();
    if (!result.allowed()) {
      return result;
    }
    return new Grant(result, blocking) {
      @Override
      CompletableFuture<?> bringTo(long actual) {
        return reservation.settleCost(actual);
      }
    };
  }

  /** That of a blocking charge to one rate. It is the commonest, and so is only one object. */
  static Decision of(LimitResult charged, Decider decider, LimitSpec spec, String key, long cost) {
    return new Grant(charged, true) {
      @Override
      CompletableFuture<?> bringTo(long actual) {
        return new Account(decider, new PermitRequest(spec, key, cost), result).bringTo(actual);
      }
    };
  }

  /** Charges or refunds the difference to the actual cost. */
  abstract CompletableFuture<?> bringTo(long actual);

  @Override
  public void settle(long actual) {
    Bounds.actualCost(actual);
    if (isFirstSettlement()) {
      CompletableFuture<?> done = bringTo(actual);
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
