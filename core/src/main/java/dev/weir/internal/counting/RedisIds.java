package dev.weir.internal.counting;

import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.store.redis.Operation;
import dev.weir.internal.support.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Ids from Redis, in segments. The next is fetched as soon as the current one is begun. */
final class RedisIds implements Ids {
  private record Segment(long first, long size, AtomicLong taken) {
    static Segment empty() {
      return new Segment(0, 0, new AtomicLong());
    }
  }

  private final HighWaterMark mark;
  private final RedisOperations redis;
  private final IdRange range;
  private final int size;
  private final List<String> keys;
  private volatile Segment current = Segment.empty();

  /** Guarded by this. */
  private @Nullable CompletableFuture<Segment> ahead;

  RedisIds(RedisOperations redis, IdRange range, int size, HighWaterMark mark) {
    this.mark = mark;
    this.redis = redis;
    this.range = range;
    this.size = size;
    this.keys = List.of(redis.keys().name(redis.keys().subject(range.id()), range.id()));
  }

  @Override
  public long next() {
    mark.check();
    if (size == 1) {
      return segment(redis.call(reserving())).first();
    }
    while (true) {
      Segment segment = current;
      long index = segment.taken().getAndIncrement();
      if (index < segment.size() && segment.first() + index > mark.floor()) {
        return segment.first() + index;
      }
      replace(segment);
      mark.check();
    }
  }

  @Override
  public void raise(long floor) {
    redis.call(new Operation("sequence", "raise", keys, List.of(Long.toString(floor))));
    mark.raise(floor);
    synchronized (this) {
      current = Segment.empty();
      ahead = null;
    }
  }

  /** Callers who find a segment spent all wait for the same fetch, so for one deadline at most. */
  private void replace(Segment spent) {
    CompletableFuture<Segment> fetch;
    synchronized (this) {
      if (!current.equals(spent)) {
        return;
      }
      fetch = ahead == null || ahead.isCompletedExceptionally() ? fetch() : ahead;
      ahead = fetch;
    }
    Segment fresh = Futures.join(fetch);
    synchronized (this) {
      if (fetch == ahead) {
        current = fresh;
        ahead = fetch();
      }
    }
  }

  private CompletableFuture<Segment> fetch() {
    return redis.callAsync(reserving()).thenApply(this::segment);
  }

  private Operation reserving() {
    List<String> arguments =
        LongStream.of(size, mark.seen(), range.floor(), range.ceiling() - size)
            .mapToObj(Long::toString)
            .toList();
    return new Operation("sequence", "reserve", keys, arguments);
  }

  private Segment segment(List<String> results) {
    if (results.get(0).equals("EXHAUSTED")) {
      throw range.exhausted();
    }
    if (results.get(0).equals("BEHIND")) {
      throw mark.fellBack(
          "Redis has lost writes: %s is back at %s, though it had reached %d. Call raiseFloor with a number above every id that any instance has used"
              .formatted(range.id(), results.get(1), mark.seen()));
    }
    long last = Long.parseLong(results.get(0));
    mark.reach(last);
    return new Segment(last - size + 1, size, new AtomicLong());
  }
}
