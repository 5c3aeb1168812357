package dev.weir.internal.counting;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.BulkWrites;
import dev.weir.internal.support.Futures;
import dev.weir.internal.support.LogThrottle;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gathers additions on the heap, and sends their sums now and then. None is ever sent twice. */
final class BufferedCounterStore implements CounterStore {
  /** With this many keys a flush starts early. */
  private static final int FLUSH_AT_KEYS = 10_000;

  private static final int FLUSH_RETRY_KEYS = 100;

  /**
   * If new keys come faster than Redis takes them, this many wait, and the next go straight there.
   */
  private static final int MAX_KEYS = 100_000;

  /** Marks a cell that has left the map, so that its key is looked up again. */
  private static final long RETIRED = Long.MIN_VALUE;

  private final Map<String, Cell> cells = new ConcurrentHashMap<>();
  private final LogThrottle lossWarning = LogThrottle.everyMinute();
  private final LogThrottle fullWarning = LogThrottle.everyMinute();
  private final RedisCounterStore redis;
  private CompletableFuture<?> flushing = CompletableFuture.completedFuture(this);
  private volatile boolean closed;

  BufferedCounterStore(RedisCounterStore redis) {
    this.redis = redis;
  }

  @Override
  public long add(String key, long delta) {
    while (!closed) {
      Cell cell = cells.get(key);
      if (cell == null && !hasRoom()) {
        break;
      }
      cell = cell == null ? cells.computeIfAbsent(key, absent -> new Cell()) : cell;
      long before = cell.pending.get();
      long after = before + delta;
      if (before == RETIRED) {
        cells.remove(key, cell);
      } else if (after == RETIRED
          || CounterStore.overflows(before, delta)
          || CounterStore.overflows(cell.known, after)) {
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

  /** Sends what has gathered, unless a flush is under way. It drops the keys that are idle. */
  synchronized CompletableFuture<?> flush() {
    if (flushing.isDone()) {
      BulkWrites writes = redis.redis().bulkWrites();
      flushing = writes.run(cells.entrySet(), each -> flushOrDrop(each.getKey(), each.getValue()));
    }
    return flushing;
  }

  /** Sends the rest and waits for Redis. A flush that is under way may have passed some cells. */
  void close() {
    closed = true;
    flush().thenCompose(done -> flush()).join();
    cells.values().forEach(cell -> cell.flushed.join());
    if (cells.values().stream().anyMatch(Cell::isPending)) {
      LOG.warn(
          "Weir is closing without Redis, and loses what {} had buffered", redis.options().id());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a flush reports its own failure
  private boolean hasRoom() {
    int keys = cells.size();
    // Only some new keys try, since in an outage each flush fails at once.
    if (keys >= FLUSH_AT_KEYS && keys % FLUSH_RETRY_KEYS == 0) {
      flush();
    }
    if (keys >= MAX_KEYS && fullWarning.due()) {
      LOG.warn(
          "Weir buffers {} keys of {}, so each addition to a new key waits for Redis",
          keys,
          redis.options().id());
    }
    return keys < MAX_KEYS;
  }

  private void flushNow(String key) {
    Cell cell = cells.get(key);
    if (cell != null) {
      Futures.join(flush(key, cell));
    }
  }

  /** In a crowded buffer a key is dropped as soon as it has been sent, and not a flush later. */
  private @Nullable CompletableFuture<Boolean> flushOrDrop(String key, Cell cell) {
    if (!cell.isPending()) {
      dropIfIdle(key, cell);
      return null;
    }
    return flush(key, cell)
        .whenComplete(
            (taken, failure) -> {
              if (cells.size() >= FLUSH_AT_KEYS / 2) {
                dropIfIdle(key, cell);
              }
            });
  }

  private void dropIfIdle(String key, Cell cell) {
    synchronized (cell) {
      if (cell.flushed.isDone() && cell.pending.compareAndSet(0, RETIRED)) {
        cells.remove(key, cell);
      }
    }
  }

  /** Gives whether Redis answered, once all of the cell's flushes have ended. It never fails. */
  private CompletableFuture<Boolean> flush(String key, Cell cell) {
    synchronized (cell) {
      if (cell.isPending()) {
        long delta = cell.pending.getAndSet(0);
        CompletableFuture<Boolean> sent =
            redis
                .addAsync(key, delta)
                .handle((total, failure) -> onReply(cell, delta, total, failure));
        cell.flushed = cell.flushed.thenCombine(sent, (earlier, answered) -> answered);
      }
      return cell.flushed;
    }
  }

  private boolean onReply(
      Cell cell, long delta, @Nullable Long total, @Nullable Throwable failure) {
    Throwable cause = Futures.unwrap(failure);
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
    return !(cause instanceof StoreUnavailableException);
  }

  private static final class Cell {
    final AtomicLong pending = new AtomicLong();
    volatile long known;
    volatile CompletableFuture<Boolean> flushed = CompletableFuture.completedFuture(true);

    boolean isPending() {
      long delta = pending.get();
      return delta != 0 && delta != RETIRED;
    }
  }
}
