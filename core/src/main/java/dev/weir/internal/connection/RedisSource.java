package dev.weir.internal.connection;

import java.time.Duration;
import org.redisson.api.RedissonClient;

/** Where a Redis client comes from. Its string form is safe to log. */
public interface RedisSource {
  /** Gives a connected client, or throws. */
  RedissonClient open(Duration timeout);

  /** Lets go of a client that {@link #open} gave. */
  void close(RedissonClient client);

  /** The application's own client, which stays the application's to close. */
  record Borrowed(RedissonClient client) implements RedisSource {
    @Override
    public RedissonClient open(Duration timeout) {
      return client;
    }

    @Override
    public void close(RedissonClient client) {}

    @Override
    public String toString() {
      return "the application's Redisson client";
    }
  }
}
