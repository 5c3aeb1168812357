package dev.weir.internal.store.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.redisson.api.RedissonClient;
import org.redisson.config.DelayStrategy;

class RedissonFactoryTest {
  @AutoClose private final RedisServer redis = RedisServer.start();

  /** Redisson 3.49 halves the delay's last two digits for its tick, and fails on a tick of zero. */
  @Test
  void theRetryDelayNeverKeepsAnOlderRedissonFromStarting() {
    RedissonFactory factory = new RedissonFactory(RedisAddress.parse(redis.url()));
    RedissonClient client = factory.open(Duration.ofSeconds(20));
    try {
      DelayStrategy retry = client.getConfig().useSingleServer().getRetryDelay();

      LongStream ticks = LongStream.generate(() -> retry.calcDelay(0).toMillis() % 100 / 2);

      assertThat(ticks.limit(2_000).min().orElseThrow()).isPositive();
    } finally {
      factory.close(client);
    }
  }
}
