package dev.weir;

import java.time.Duration;
import java.util.function.BiFunction;

/** The algorithms under test. A row here puts one through the contract, the model and the race. */
enum Counting {
  ROLLING(Limit::rollingWindow, Model::rollingWindow),
  FIXED(Limit::fixedWindow, Model::fixedWindow),
  WEIGHTED(Limit::weightedWindow, Model::weightedWindow),
  SLIDING(Limit::slidingWindow, Model::slidingWindow),
  TOKEN((permits, period) -> Limit.tokenBucket(permits, period, permits), Model::tokenBucket);

  private final BiFunction<Long, Duration, Limit> factory;
  final Model.Usage usage;

  Counting(BiFunction<Long, Duration, Limit> factory, Model.Usage usage) {
    this.factory = factory;
    this.usage = usage;
  }

  Limit limit(long permits, Duration period) {
    return factory.apply(permits, period);
  }

  /** The same limit, leased if the algorithm allows it. */
  Limit leased(long permits, Duration period, long block) {
    Limit limit = limit(permits, period);
    return this == SLIDING ? limit : limit.lease(block);
  }
}
