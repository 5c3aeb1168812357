package dev.weir;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** A Weir that reaches one address, by its URL or through the application's client. */
final class Connected implements AutoCloseable {
  final Weir weir;
  private final RedissonClient client;

  Connected(String url, boolean borrowed, Weir.Builder builder) {
    Config config = new Config().setNettyThreads(2);
    config.useSingleServer().setAddress(url).setConnectionMinimumIdleSize(4);
    client = borrowed ? Redisson.create(config) : null;
    builder.timeout(Duration.ofSeconds(10));
    weir = (borrowed ? builder.redisson(client) : builder.redis(url)).build();
  }

  @Override
  public void close() {
    weir.close();
    if (client != null) {
      client.shutdown(0, 2, TimeUnit.SECONDS);
    }
  }
}
