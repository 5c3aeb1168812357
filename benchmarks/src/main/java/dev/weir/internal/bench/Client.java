package dev.weir.internal.bench;

import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;

/** A library, connected to Redis. It stays open from round to round, as it would in a server. */
interface Client extends AutoCloseable {
  /** How a request for a permit ended. */
  enum Outcome {
    ADMITTED,
    REFUSED,
    DEGRADED;

    static Outcome of(boolean admitted) {
      return admitted ? ADMITTED : REFUSED;
    }
  }

  /**
   * The calls that are timed. Each asks for one permit of the key at an index in {@link
   * Workload#keys}.
   */
  record Limiter(IntFunction<Outcome> blocking, IntFunction<CompletionStage<Outcome>> async) {
    Outcome decide(int key) {
      return blocking.apply(key);
    }

    CompletionStage<Outcome> decideAsync(int key) {
      return async.apply(key);
    }
  }

  /** Sets up a workload's limit in an empty Redis. This is not timed. */
  Limiter prepare(Workload workload);

  @Override
  void close();
}
