package dev.weir.internal.counting;

import dev.weir.internal.engine.Remote;
import dev.weir.internal.support.Housekeeping;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The counters of one Weir. Those with the same options share one buffer and one cache. */
public final class Counters implements AutoCloseable {
  private final Map<Options, Totals> stateful = new ConcurrentHashMap<>();
  private final Queue<BufferedTotals> buffers = new ConcurrentLinkedQueue<>();
  private final MemoryTotals.Cells cells;
  private final Optional<Remote> remote;
  private final Housekeeping housekeeping;
  private volatile boolean closed;

  /** Keeps them in Redis if there is one. In memory, buffers, shards and caches are left out. */
  public Counters(Optional<Remote> remote, Housekeeping housekeeping, InstantSource clock) {
    this.cells = new MemoryTotals.Cells(clock);
    this.remote = remote;
    this.housekeeping = housekeeping;
    housekeeping.sweep(cells::sweep);
  }

  /** A counter's totals. */
  public Totals of(Options options) {
    if (remote.isEmpty()) {
      return new MemoryTotals(cells, options.id(), options.ttl());
    }
    RedisTotals direct = new RedisTotals(remote.get(), options);
    return closed || (options.flushEvery() == 0 && options.cacheFor() == 0)
        ? direct
        : stateful.computeIfAbsent(options, absent -> layered(direct));
  }

  /** Flushes the buffers. */
  @Override
  public void close() {
    closed = true;
    buffers.forEach(BufferedTotals::close);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a flush reports its own failure
  private Totals layered(RedisTotals direct) {
    Options options = direct.options();
    Totals totals = direct;
    if (options.flushEvery() > 0) {
      BufferedTotals buffer = new BufferedTotals(direct);
      buffers.add(buffer);
      housekeeping.every(Duration.ofMillis(options.flushEvery()), buffer::flush);
      totals = buffer;
    }
    return options.cacheFor() == 0
        ? totals
        : new CachedTotals(totals, options.cacheFor(), Housekeeping::ticks);
  }
}
