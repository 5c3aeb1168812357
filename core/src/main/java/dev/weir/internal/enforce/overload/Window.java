package dev.weir.internal.enforce.overload;

/**
 * The requests that were completed in some time. Times are in seconds.
 *
 * @param latency the sum of their latencies
 * @param baseline the sum of what they would have taken without a queue
 * @param excess as much of the difference as may come from a queue
 * @param clearExcess the part of that on routes where nearly every request was slow, as it is in a
 *     queue
 */
record Window(
    double length, long count, double latency, double baseline, double excess, double clearExcess) {
  static Window empty(double length) {
    return new Window(length, 0, 0, 0, 0, 0);
  }

  Window plus(Window other) {
    return new Window(
        length,
        count + other.count,
        latency + other.latency,
        baseline + other.baseline,
        excess + other.excess,
        clearExcess + other.clearExcess);
  }

  /** Requests a second. */
  double rate() {
    return count / length;
  }

  double meanLatency() {
    return latency / Math.max(1, count);
  }

  double meanBaseline() {
    return baseline / Math.max(1, count);
  }

  boolean suggestsQueue() {
    return isQueue(excess);
  }

  boolean showsQueue() {
    return isQueue(clearExcess);
  }

  /**
   * On average, at least four requests were waiting, as many as were being served, and for 3 ms
   * each.
   */
  private boolean isQueue(double waited) {
    return waited / length >= 4 && waited >= baseline && waited / count >= 0.003;
  }
}
