package dev.weir.internal.store.connection;

import dev.weir.internal.support.DaemonThreadFactory;
import java.util.concurrent.TimeUnit;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.config.Config;

/** What the clients that Weir makes have in common. */
final class OwnClients {
  private OwnClients() {}

  /** Turns off the parts of Redisson whose libraries the bundled jars leave out. */
  static Config trim(Config config) {
    config.setReferenceEnabled(false);
    return config.setCodec(ByteArrayCodec.INSTANCE).setLazyInitialization(false);
  }

  static void close(RedissonClient client) {
    client.shutdown(0, 2, TimeUnit.SECONDS);
  }

  static void closeAndWait(RedissonClient client) {
    close(client);
    DaemonThreadFactory.awaitNetty();
  }
}
