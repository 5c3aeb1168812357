package dev.weir.internal.bench;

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

  /** The call that is timed. */
  interface Limiter {
    /** Asks for one permit of the key at this index in {@link Workload#keys}. */
    Outcome decide(int key);
  }

  /** Sets up a workload's limit in an empty Redis. This is not timed. */
  Limiter prepare(Workload workload);

  @Override
  void close();
}
