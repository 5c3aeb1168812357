package dev.weir.internal.runtime;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.http.Gate;
import dev.weir.internal.store.Housekeeping;
import java.time.Duration;
import java.time.InstantSource;

/** One running Weir: the rules and the engine that stand behind the API, a filter or the agent. */
public final class Throttle implements AutoCloseable {
  private final Housekeeping housekeeping = new Housekeeping();
  private final LiveRules rules;
  private final Stores stores;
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
  public Throttle(Configuration configuration, StoreSettings store, InstantSource clock) {
    this.rules = new LiveRules(configuration);
    this.stores = new Stores(store, housekeeping, clock);
    this.gate =
        new Gate(() -> rules.current().rules(), () -> rules.current().http(), stores.engine());
    housekeeping.every(Duration.ofSeconds(1), rules::poll);
  }

  /** The rules in force. */
  public Configuration configuration() {
    return rules.current();
  }

  /** What decides. */
  public Engine engine() {
    return stores.engine();
  }

  /** Where everything is counted. */
  public Stores stores() {
    return stores;
  }

  /** What throttles HTTP requests. */
  public Gate gate() {
    return gate;
  }

  /** For the start-up line: {@code 2 limits, counting in memory}. */
  public String summary() {
    return configuration().rules() + ", counting in " + stores;
  }

  @Override
  public void close() {
    housekeeping.close();
    stores.close();
  }
}
