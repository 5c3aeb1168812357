package dev.weir.internal.counter;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.Remote;
import dev.weir.internal.log.Occasionally;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gathers additions on the heap, and sends their sums now and then. None is ever sent twice. */
final class BufferedTotals implements Totals {
  /** Beyond this many keys additions go straight to Redis, and one flush always fits its queue. */
  private static final int MOST_KEYS = 10_000;

  /** In a cell: it has left the map, so look the key up again. */
  private static final long RETIRED = Long.MIN_VALUE;

  private final Map<String, Cell> cells = new ConcurrentHashMap<>();
  private final Occasionally lossWarning = Occasionally.everyMinute();
  private final RedisTotals redis;
  private volatile boolean closed;

  BufferedTotals(RedisTotals redis) {
    this.redis = redis;
  }

  @Override
  public long add(String key, long delta) {
    while (!closed) {
      Cell cell = cells.get(key);
      if (cell == null && cells.size() >= MOST_KEYS) {
        break;
      }
      cell = cell == null ? cells.computeIfAbsent(key, absent -> new Cell()) : cell;
      long before = cell.pending.get();
      long after = before + delta;
      if (before == RETIRED) {
        cells.remove(key, cell);
      } else if (after == RETIRED
          || Totals.overflows(before, delta)
          || Totals.overflows(cell.known, after)) {
        flushNow(key);
        break;
      } else if (cell.pending.compareAndSet(before, after)) {
        long estimate = cell.known + after;
        if (closed) {
          // The last flush may have passed this cell already.
          flushNow(key);
        }
        return estimate;
      }
    }
    return redis.add(key, delta);
  }

  @Override
  public long get(String key) {
    flushNow(key);
    return redis.get(key);
  }

  @Override
  public boolean once(String key, String member, boolean in) {
    return redis.once(key, member, in);
  }

  @Override
  public long drain(String key, String id) {
    flushNow(key);
    return redis.drain(key, id);
  }

  /** Sends what has gathered, and drops the keys that were idle since the last time. */
  CompletableFuture<Void> flush() {
    return CompletableFuture.allOf(
        cells.entrySet().stream()
            .map(entry -> flush(entry.getKey(), entry.getValue(), true))
            .toArray(CompletableFuture[]::new));
  }

  /** Sends the rest and waits for Redis. */
  void close() {
    closed = true;
    flush().thenCompose(done -> flush()).join();
    if (cells.values().stream().anyMatch(Cell::isPending)) {
      LOG.warn(
          "Weir is closing without Redis, and loses what {} had buffered", redis.options().id());
    }
  }

  private void flushNow(String key) {
    Cell cell = cells.get(key);
    if (cell != null) {
      Remote.await(flush(key, cell, false));
    }
  }

  /** Completes when all of the cell's flushes so far have landed. It never fails. */
  private CompletableFuture<?> flush(String key, Cell cell, boolean retiring) {
    synchronized (cell) {
      if (retiring && cell.flushed.isDone() && cell.pending.compareAndSet(0, RETIRED)) {
        cells.remove(key, cell);
      } else if (cell.isPending()) {
        long delta = cell.pending.getAndSet(0);
        CompletableFuture<?> sent =
            redis
                .addAsync(key, delta)
                .handle((total, failure) -> land(cell, delta, total, failure));
        cell.flushed = cell.flushed.isDone() ? sent : CompletableFuture.allOf(cell.flushed, sent);
      }
      return cell.flushed;
    }
  }

  private Cell land(Cell cell, long delta, @Nullable Long total, @Nullable Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (total != null) {
      cell.known = total;
    } else if (cause instanceof StoreUnavailableException away && !away.mayHaveHappened()) {
      cell.pending.addAndGet(delta);
    } else if (lossWarning.due()) {
      LOG.warn(
          "Weir may have lost a flush of {} to {}: {}",
          delta,
          redis.options().id(),
          String.valueOf(cause));
    }
    return cell;
  }

  private static final class Cell {
    final AtomicLong pending = new AtomicLong();
    volatile long known;
    CompletableFuture<?> flushed = CompletableFuture.completedFuture(this);

    boolean isPending() {
      long delta = pending.get();
      return delta != 0 && delta != RETIRED;
    }
  }
}
