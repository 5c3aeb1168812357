package dev.weir.internal.counting;

import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.store.algorithm.Calendar;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The sequences of one Weir. Those with the same options share their segments. */
public final class Sequences {
  /**
   * A sequence, and how it is drawn from.
   *
   * @param zone the zone of its days, if it starts a new range each day
   */
  public record Options(String id, int segmentSize, Optional<ZoneId> zone) {}

  private final Map<Options, Ids> known = new ConcurrentHashMap<>();
  private final Map<String, AtomicLong> inMemory = new ConcurrentHashMap<>();
  private final Map<String, HighWaterMark> marks = new ConcurrentHashMap<>();
  private final Optional<RedisOperations> remote;
  private final InstantSource clock;

  /** Keeps them in Redis if there is one. */
  public Sequences(Optional<RedisOperations> remote, InstantSource clock) {
    this.remote = remote;
    this.clock = clock;
  }

  /** A sequence's ids. */
  public Ids of(Options options) {
    return known.computeIfAbsent(options, this::make);
  }

  private Ids make(Options options) {
    if (options.zone().isEmpty()) {
      return open(new IdRange(options.id(), 0, Long.MAX_VALUE), options.segmentSize());
    }
    Calendar days = new Calendar(Calendar.Unit.DAY, options.zone().get());
    return new DailyIds(options.id(), days, range -> open(range, options.segmentSize()), clock);
  }

  private Ids open(IdRange range, int segmentSize) {
    return remote.isPresent()
        ? new RedisIds(
            remote.get(),
            range,
            segmentSize,
            marks.computeIfAbsent(range.id(), id -> new HighWaterMark()))
        : new MemoryIds(
            range, inMemory.computeIfAbsent(range.id(), id -> new AtomicLong(range.floor())));
  }
}
