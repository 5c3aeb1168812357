package dev.weir;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.LocalEngine;
import dev.weir.internal.memory.MemoryStore;
import dev.weir.internal.redis.HandSetRedis;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.store.Budget;
import dev.weir.testkit.HandSetClock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An empty store on a hand-set clock. */
public final class Bench {
  public enum Store {
    MEMORY,
    REDIS
  }

  private final HandSetClock clock = new HandSetClock();
  private final Store store;
  private final Engine engine;

  public Bench(Store store) {
    this.store = store;
    this.engine =
        switch (store) {
          case MEMORY -> new LocalEngine(new MemoryStore(1_000, clock));
          case REDIS -> HandSetRedis.emptyAt(clock);
        };
  }

  RateLimiter limiter(String name, Limit... limits) {
    List<Budget> budgets = Budget.of(name, Stream.of(limits).map(limit -> limit.quota).toList());
    return new RateLimiter(engine, () -> Rule.of(name, budgets));
  }

  public RateLimiter limiter(Supplier<Rule> rule) {
    return new RateLimiter(engine, rule);
  }

  Engine engine() {
    return engine;
  }

  void advanceTo(String time) {
    advance(Duration.between(clock.instant(), OffsetDateTime.parse(time).toInstant()));
  }

  long now() {
    return clock.millis();
  }

  void advance(Duration time) {
    clock.advance(time.toMillis());
    if (store == Store.REDIS) {
      HandSetRedis.follow(clock);
    }
  }
}
