package dev.weir.internal.redis;

import io.netty.util.concurrent.GlobalEventExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;

/** A client of Weir's own, tuned for one thing: small script calls on a pipelined connection. */
public record Servers(RedisAddress address) implements RedisSource {
  private static final int CONNECT_MILLIS = 3_000;

  @Override
  public RedissonClient open(Duration timeout) {
    Config config = new Config();
    config.setCodec(ByteArrayCodec.INSTANCE).setThreads(1).setNettyThreads(1);
    config.setReferenceEnabled(false);
    config.setUsername(address.user().isEmpty() ? null : address.user());
    config.setPassword(address.password().isEmpty() ? null : address.password());
    config
        .useSingleServer()
        .setAddress(address.endpoint())
        .setDatabase(address.database())
        // Redisson pipelines only while its pool is small.
        .setConnectionPoolSize(1)
        .setConnectionMinimumIdleSize(1)
        .setSubscriptionConnectionMinimumIdleSize(0)
        .setConnectTimeout(CONNECT_MILLIS)
        .setTimeout(CONNECT_MILLIS)
        .setRetryAttempts(0)
        .setReconnectionDelay(new ConstantDelay(Duration.ofMillis(200)));
    return Redisson.create(config);
  }

  @Override
  public void close(RedissonClient client) {
    client.shutdown(0, 2, TimeUnit.SECONDS);
    // A shutdown wakes this thread of Netty's for a second, and a container would call it a leak.
    try {
      GlobalEventExecutor.INSTANCE.awaitInactivity(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IllegalStateException neverStarted) {
      // There is nothing to wait for.
    }
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
