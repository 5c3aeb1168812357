package dev.weir.internal.store.algorithm;

/**
 * How a bucket drains.
 *
 * @param permits how many it frees in each period, evenly
 * @param maxWait the most milliseconds that a caller waits for its turn; -1 if callers never wait
 */
public record RefillRate(long permits, long maxWait) {
  /** Whether callers wait until those before them have drained away. */
  public boolean paces() {
    return maxWait >= 0;
  }
}
