package dev.weir.internal.counting;

import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.support.Scheduler;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The counters of one Weir. Those with the same options share one buffer and one cache. */
public final class Counters implements AutoCloseable {
  private final Map<CounterOptions, CounterStore> stateful = new ConcurrentHashMap<>();
  private final Queue<BufferedCounterStore> buffers = new ConcurrentLinkedQueue<>();
  private final MemoryCounterStore.Cells cells;
  private final Optional<RedisOperations> remote;
  private final Scheduler scheduler;
  private volatile boolean closed;

  /** Keeps them in Redis if there is one. In memory, buffers, shards and caches are left out. */
  public Counters(Optional<RedisOperations> remote, Scheduler scheduler, InstantSource clock) {
    this.cells = new MemoryCounterStore.Cells(clock);
    this.remote = remote;
    this.scheduler = scheduler;
    scheduler.sweep(cells::sweep);
  }

  /** A counter's totals. */
  public CounterStore of(CounterOptions options) {
    if (remote.isEmpty()) {
      return new MemoryCounterStore(cells, options.id(), options.ttl());
    }
    RedisCounterStore direct = new RedisCounterStore(remote.get(), options);
    return closed || (options.flushEvery() == 0 && options.cacheFor() == 0)
        ? direct
        : stateful.computeIfAbsent(options, absent -> layered(direct));
  }

  /** Flushes the buffers. */
  @Override
  public void close() {
    closed = true;
    buffers.forEach(BufferedCounterStore::close);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a flush reports its own failure
  private CounterStore layered(RedisCounterStore direct) {
    CounterOptions options = direct.options();
    CounterStore totals = direct;
    if (options.flushEvery() > 0) {
      BufferedCounterStore buffer = new BufferedCounterStore(direct);
      buffers.add(buffer);
      scheduler.every(Duration.ofMillis(options.flushEvery()), buffer::flush);
      totals = buffer;
    }
    return options.cacheFor() == 0
        ? totals
        : new CachedCounterStore(totals, options.cacheFor(), Scheduler::ticks);
  }
}
