package dev.weir.internal.enforce;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.RedisEngine;
import dev.weir.internal.store.connection.RedisAddress;
import dev.weir.internal.store.connection.RedissonFactory;
import dev.weir.internal.store.memory.MemoryStore;
import dev.weir.internal.store.redis.RedisStore;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What HTTP clients see when Redis is away, or when the instances' clocks are wrong. */
class OutageTest {
  private static final String RULES =
      """
      limits:
        local: {http: [/local, /both], rate: 4/d}
        halved: {http: /halved, rate: 4/d, instances: 2}
        allow: {http: /allow, rate: 1/d, on-outage: allow}
        deny: {http: [/deny, /both], rate: 4/d, on-outage: deny}
        fixed: {http: /fixed, rate: 2/min, algorithm: fixed-window}
        weighted: {http: /weighted, rate: 2/min}
        sliding: {http: /sliding, rate: 2/min, algorithm: sliding-window}
      """;

  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void eachLimitFollowsItsOwnPolicy() {
    try (Engine engine = engine(Duration.ZERO, ofSeconds(1))) {
      redis.process().kill();

      Site.Reply denied = send(engine, "/deny");
      assertThat(denied.status()).isEqualTo(503);
      assertThat(denied.headers()).containsEntry("Retry-After", "1");
      assertThat(Site.text(denied)).contains("\"status\":503");
      // These denials must cost the local limit nothing.
      assertThat(fiveTimes(engine, "/both")).containsOnly(503);
      assertThat(fiveTimes(engine, "/local")).containsExactly(200, 200, 200, 200, 429);
      assertThat(fiveTimes(engine, "/halved")).containsExactly(200, 200, 429, 429, 429);
      assertThat(fiveTimes(engine, "/allow")).containsOnly(200);
    }
  }

  @Test
  void instancesWhoseClocksDifferByNinetySecondsAgree() {
    try (Engine right = engine(Duration.ZERO, ofMinutes(1));
        Engine ahead = engine(ofSeconds(90), ofMinutes(1))) {
      for (String path : List.of("/fixed", "/weighted", "/sliding")) {
        assertThat(send(right, path).headers()).containsEntry("X-RateLimit-Remaining", "1");
        assertThat(send(ahead, path).headers()).containsEntry("X-RateLimit-Remaining", "0");
        assertThat(retryAfter(send(ahead, path)) - retryAfter(send(right, path)))
            .isBetween(0L, 10L);
      }
    }
  }

  private Engine engine(Duration skew, Duration timeout) {
    InstantSource clock = InstantSource.offset(InstantSource.system(), skew);
    RedissonFactory servers = new RedissonFactory(RedisAddress.parse(redis.url()));
    RedisStore store = new RedisStore(servers, "weir", "", timeout, clock);
    return new RedisEngine(store, new MemoryStore(1000, clock), clock);
  }

  private static long retryAfter(Site.Reply refusal) {
    assertThat(refusal.status()).isEqualTo(429);
    return Long.parseLong(refusal.headers().get("Retry-After"));
  }

  private static List<Integer> fiveTimes(Engine engine, String path) {
    List<Integer> statuses = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      statuses.add(send(engine, path).status());
    }
    return statuses;
  }

  private static Site.Reply send(Engine engine, String path) {
    return new Site(RULES, Map.of(), engine).send(Site.get(path));
  }
}
