package dev.weir.internal.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.LeasingEngine;
import dev.weir.internal.engine.LocalEngine;
import dev.weir.internal.engine.RefusalCache;
import dev.weir.internal.engine.ReportingEngine;
import dev.weir.internal.engine.SharedEngine;
import dev.weir.internal.http.Gate;
import dev.weir.internal.memory.MemoryStore;
import dev.weir.internal.redis.RedisStore;
import dev.weir.internal.store.Daemons;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;

/** One running Weir: the rules and the engine that stand behind the API, a filter or the agent. */
public final class Throttle implements AutoCloseable {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMillis(250);
  private static final int DEFAULT_MAX_KEYS = 1_000_000;
  private static final int BYTES_PER_KEY = 200;
  private static final int SWEEP_SECONDS = 15;

  private final Daemons daemons = new Daemons("weir-housekeeping");
  private final ScheduledExecutorService housekeeping =
      Executors.newSingleThreadScheduledExecutor(daemons);
  private final LiveRules rules;
  private final StoreSettings store;
  private final Engine engine;
  private final Gate gate;

  /** Starts with the file's store, or else the one that the environment names. */
  public Throttle(Configuration configuration) {
    this(configuration, configuration.store());
  }

  /** Starts with store settings that take precedence over the file's. */
  public Throttle(Configuration configuration, StoreSettings overrides) {
    this(
        configuration,
        overrides.orElse(configuration.store()).orElse(System.getenv()),
        InstantSource.system());
  }

  /** Starts with exactly these store settings. */
  @SuppressWarnings("FutureReturnValueIgnored") // the tasks end with their executor
  public Throttle(Configuration configuration, StoreSettings store, InstantSource clock) {
    this.rules = new LiveRules(configuration);
    this.store = store;
    MemoryStore memory =
        new MemoryStore(store.maxKeys().orElseGet(Throttle::defaultMaxKeys), clock);
    this.engine =
        new ReportingEngine(
            store.redis().isEmpty() ? new LocalEngine(memory) : shared(store, memory, clock));
    this.gate = new Gate(() -> rules.current().rules(), () -> rules.current().http(), engine);
    housekeeping.scheduleWithFixedDelay(memory::sweep, SWEEP_SECONDS, SWEEP_SECONDS, SECONDS);
    housekeeping.scheduleWithFixedDelay(rules::poll, 1, 1, SECONDS);
  }

  /** The rules in force. */
  public Configuration configuration() {
    return rules.current();
  }

  /** What decides. */
  public Engine engine() {
    return engine;
  }

  /** What throttles HTTP requests. */
  public Gate gate() {
    return gate;
  }

  /** For the start-up line: {@code 2 limits, counting in memory}. */
  public String summary() {
    return configuration().rules() + ", counting in " + store;
  }

  @Override
  public void close() {
    housekeeping.shutdownNow();
    daemons.awaitEnd();
    engine.close();
  }

  private static Engine shared(StoreSettings store, MemoryStore memory, InstantSource clock) {
    Duration timeout = store.timeout().orElse(DEFAULT_TIMEOUT);
    RedisStore redis =
        new RedisStore(
            store.redis().orElseThrow(),
            store.prefix().orElse("weir"),
            store.secret().orElse(""),
            timeout,
            clock);
    Engine shared = new SharedEngine(redis, memory, timeout, clock);
    LongSupplier ticker = () -> System.nanoTime() / 1_000_000;
    return new LeasingEngine(
        store.refusalCache().orElse(true) ? new RefusalCache(shared, ticker) : shared, ticker);
  }

  /** A million, unless they could fill more than half of a small heap. */
  private static int defaultMaxKeys() {
    return (int) Math.min(DEFAULT_MAX_KEYS, Runtime.getRuntime().maxMemory() / 2 / BYTES_PER_KEY);
  }
}
