package dev.weir.internal.store.redis;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.store.connection.RedisSource;

/**
 * Whether subjects must travel in separate calls. They must, until that is known to be needless.
 */
final class Sharding {
  private final RedisSource source;
  private volatile boolean sharded;

  Sharding(RedisSource source) {
    this.source = source;
    this.sharded = source.sharded().orElse(true);
  }

  boolean isSharded() {
    return sharded;
  }

  /**
   * Adopts a layout that was found. {@code store.sharded: false} counts where the layout is
   * uncertain, but not where Redis has proved to be sharded.
   */
  void follow(Layout layout) {
    sharded = layout.isSharded() || source.sharded().orElse(layout == Layout.UNCERTAIN);
    if (layout == Layout.IGNORES_TAGS) {
      LOG.warn("Weir cannot keep its limits: Redis ({}) is {}", source, layout);
    } else if (sharded && !source.sharded().orElse(true)) {
      LOG.warn("Weir ignores store.sharded: false, since Redis ({}) is {}", source, layout);
    } else if (sharded && source.sharded().isEmpty() && layout != Layout.CLUSTER) {
      LOG.info("Weir sends each subject in its own call, since Redis ({}) is {}", source, layout);
    }
  }
}
