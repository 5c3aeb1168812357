package dev.weir.internal.runtime;

import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.counting.Counters;
import dev.weir.internal.counting.MemoryShelves;
import dev.weir.internal.counting.RedisShelves;
import dev.weir.internal.counting.Sequences;
import dev.weir.internal.counting.Shelves;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.HoldingEngine;
import dev.weir.internal.engine.LeasingEngine;
import dev.weir.internal.engine.LocalEngine;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.engine.PacingEngine;
import dev.weir.internal.engine.RefusalCache;
import dev.weir.internal.engine.Remote;
import dev.weir.internal.engine.ReportingEngine;
import dev.weir.internal.engine.SharedEngine;
import dev.weir.internal.store.memory.MemoryStore;
import dev.weir.internal.store.redis.RedisStore;
import dev.weir.internal.support.Housekeeping;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/** Puts together what counts, on the heap or in Redis, as the store settings say. */
public final class Stores implements AutoCloseable {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMillis(250);
  private static final int DEFAULT_MAX_KEYS = 1_000_000;

  /** Half of Tomcat's and Jetty's threads. */
  private static final int DEFAULT_MAX_WAITERS = 100;

  private final StoreSettings settings;
  private final Engine engine;
  private final Shelves shelves;
  private final Counters counters;
  private final Sequences sequences;

  Stores(StoreSettings settings, Housekeeping housekeeping, Metrics metrics, InstantSource clock) {
    this.settings = settings;
    MemoryStore memory = memoryStore(settings, clock);
    MemoryShelves inMemory = new MemoryShelves(memory.balances(), clock);
    housekeeping.sweep(memory::sweep);
    housekeeping.sweep(inMemory::sweep);

    Duration timeout = settings.timeout().orElse(DEFAULT_TIMEOUT);
    String prefix = settings.prefix().orElse(StoreSettings.USUAL_PREFIX);
    Optional<RedisStore> redis =
        settings
            .redis()
            .map(
                source ->
                    new RedisStore(source, prefix, settings.secret().orElse(""), timeout, clock));
    Optional<SharedEngine> shared = redis.map(store -> new SharedEngine(store, memory, clock));
    shared.ifPresent(each -> housekeeping.every(Duration.ofMillis(200), each::catchUp));
    shared.ifPresent(each -> housekeeping.sweep(each::sweep));
    Engine deciding =
        shared.isPresent() ? sparing(shared.get(), settings) : new LocalEngine(memory);
    HoldingEngine holding = new HoldingEngine(deciding, Housekeeping::ticks);
    housekeeping.every(Duration.ofMillis(200), holding::renew);
    this.engine =
        new ReportingEngine(
            new PacingEngine(holding, settings.maxWaiters().orElse(DEFAULT_MAX_WAITERS)), metrics);
    redis.ifPresent(store -> store.time(metrics.timeRedis()));
    Runnable tick = () -> metrics.tick(redis.isPresent() && !redis.get().isUp(), memory.size());
    tick.run();
    housekeeping.every(Duration.ofSeconds(1), tick);

    Optional<Remote> remote = shared.map(Remote.class::cast);
    this.shelves = remote.<Shelves>map(RedisShelves::new).orElse(inMemory);
    this.counters = new Counters(remote, housekeeping, clock);
    this.sequences = new Sequences(remote, clock);
  }

  /** What decides. */
  public Engine engine() {
    return engine;
  }

  /** The stocks. */
  public Shelves shelves() {
    return shelves;
  }

  /** The counters. */
  public Counters counters() {
    return counters;
  }

  /** The sequences. */
  public Sequences sequences() {
    return sequences;
  }

  @Override
  public void close() {
    counters.close();
    engine.close();
  }

  @Override
  public String toString() {
    return settings.toString();
  }

  /** Adds what spares Redis a question. */
  private static Engine sparing(Engine shared, StoreSettings settings) {
    boolean caching = settings.refusalCache().orElse(true);
    return new LeasingEngine(
        caching ? new RefusalCache(shared, Housekeeping::ticks) : shared, Housekeeping::ticks);
  }

  /** Unless it is told how many, it holds a million keys or as many as fit in half of the heap. */
  private static MemoryStore memoryStore(StoreSettings settings, InstantSource clock) {
    long halfOfHeap = Runtime.getRuntime().maxMemory() / 2;
    return settings
        .maxKeys()
        .map(maxKeys -> new MemoryStore(maxKeys, clock))
        .orElseGet(() -> new MemoryStore(DEFAULT_MAX_KEYS, halfOfHeap, clock));
  }
}
