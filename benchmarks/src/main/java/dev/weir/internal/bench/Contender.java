package dev.weir.internal.bench;

import dev.weir.Limit;
import java.util.List;
import java.util.function.Function;

/**
 * A library in one configuration.
 *
 * @param peer whether it is another library than Weir; ratios are to the best of these
 * @param connector from a Redis URL to a client
 */
record Contender(String name, boolean peer, Function<String, Client> connector) {
  static final List<Contender> ALL =
      List.of(
          new Contender("weir", false, url -> new WeirClient(url, Limit::weightedWindow)),
          new Contender("redisson", true, RedissonLimiters::new),
          new Contender("bucket4j", true, Bucket4jBuckets::new));

  @Override
  public String toString() {
    return name;
  }
}
