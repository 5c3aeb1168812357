package dev.weir.internal.runtime.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.runtime.fleet.FleetView;
import dev.weir.internal.support.Futures;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fleet from Redis at most once a second, however many pages are open, and not at all
 * while none is. It waits only briefly for a slow Redis.
 */
final class FleetReader {
  private static final long INTERVAL_MILLIS = 1_000;
  private static final long PATIENCE_MILLIS = 700;

  /** While a reading is under way, the one before stands in for it up to this age. */
  private static final long MAX_AGE_MILLIS = 3_000;

  private record Reading(CompletableFuture<Optional<FleetView>> view, long startedAt) {}

  private final Supplier<FleetView> redis;
  private final Executor thread;
  private final LongSupplier ticker;
  private @Nullable Reading latest;
  private @Nullable Reading previous;

  FleetReader(Supplier<FleetView> redis, Executor thread, LongSupplier ticker) {
    this.redis = redis;
    this.thread = thread;
    this.ticker = ticker;
  }

  /** The fleet, unless Redis has not given it lately. */
  synchronized Optional<FleetView> read() {
    long now = ticker.getAsLong();
    Reading reading = latest;
    if (reading == null
        || (reading.view().isDone() && now - reading.startedAt() >= INTERVAL_MILLIS)) {
      previous = reading;
      reading = new Reading(CompletableFuture.supplyAsync(this::ask, thread), now);
      latest = reading;
    }
    try {
      return reading.view().get(reading.startedAt() + PATIENCE_MILLIS - now, MILLISECONDS);
    } catch (TimeoutException slow) {
      return Optional.ofNullable(previous)
          .filter(old -> now - old.startedAt() < MAX_AGE_MILLIS)
          .flatMap(old -> Futures.join(old.view()));
    } catch (ExecutionException e) {
      throw new IllegalStateException("the fleet cannot be read", e.getCause());
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private Optional<FleetView> ask() {
    try {
      return Optional.of(redis.get());
    } catch (StoreUnavailableException e) {
      return Optional.empty();
    }
  }
}
