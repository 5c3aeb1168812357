package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.RedisEngine;
import dev.weir.internal.store.connection.RedisAddress;
import dev.weir.internal.store.connection.RedissonFactory;
import dev.weir.internal.store.memory.MemoryStore;
import dev.weir.internal.store.redis.RedisStore;
import dev.weir.testkit.HandSetClock;
import dev.weir.testkit.RedisServer;
import java.time.InstantSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Where Redis refuses TIME, a server whose clock is behind must not pass for a step back. */
class CallersClocksTest {
  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void serversWhoseClocksDifferFreeNothingByTakingTurns() {
    redis.call("ACL", "SETUSER", "default", "-time");
    HandSetClock clock = new HandSetClock();
    try (Engine ahead = engine(clock);
        Engine behind = engine(InstantSource.offset(clock, ofHours(-3)))) {
      for (Counting counting : Counting.values()) {
        Limit limit = counting.limit(5, ofHours(1));
        assertThat(Bench.limiter(ahead, "api", limit).tryAcquire("alice", 5).allowed()).isTrue();
        for (Engine engine : new Engine[] {behind, ahead}) {
          assertThat(Bench.limiter(engine, "api", limit).tryAcquire("alice"))
              .extracting(Decision::allowed, Decision::degraded)
              .as("%s", counting)
              .containsExactly(false, false);
        }
      }
    }
  }

  private Engine engine(InstantSource clock) {
    RedissonFactory servers = new RedissonFactory(RedisAddress.parse(redis.url()));
    RedisStore store = new RedisStore(servers, "weir", "", ofMinutes(1), clock);
    return new RedisEngine(store, new MemoryStore(1, clock), clock);
  }
}
