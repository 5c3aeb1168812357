package dev.weir.internal.store.redis;

import java.time.Duration;

/**
 * How far away a Redis server is: the shortest round trip of late, which is the network's share of
 * every call. Only the I/O thread writes it.
 */
final class Distance {
  /** Each so much of the round trip is worth one more batch in flight. */
  private static final long NANOS_PER_BATCH = 75_000;

  private static final int MAX_DEPTH = 12;

  /** A round trip counts for one or two such spans, so that a server which has moved is noticed. */
  private static final long SPAN_NANOS = Duration.ofSeconds(15).toNanos();

  private long shortest = Long.MAX_VALUE;
  private long shortestBefore = Long.MAX_VALUE;
  private long spanEnds;
  private volatile int depth = 1;

  Distance(long now) {
    spanEnds = now + SPAN_NANOS;
  }

  /** Takes note of a call, by the times at which it was sent and answered. */
  void note(long sent, long now) {
    if (now - spanEnds >= 0) {
      shortestBefore = shortest;
      shortest = Long.MAX_VALUE;
      spanEnds = now + SPAN_NANOS;
    }
    if (now - sent < shortest) {
      shortest = now - sent;
      depth =
          (int)
              Math.max(
                  1, Math.min(MAX_DEPTH, Math.min(shortest, shortestBefore) / NANOS_PER_BATCH));
    }
  }

  /**
   * How many small batches should be in flight at once. On the same host it is one, since a second
   * would only wait in Redis. Across a network a decision would otherwise wait for a whole round
   * trip before its own.
   */
  int depth() {
    return depth;
  }
}
