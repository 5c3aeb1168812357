package dev.weir.internal.engine;

import java.util.concurrent.atomic.LongAdder;

/** The calls on this server that hold a slot of one concurrency limit, whatever their keys. */
public final class CallsInFlight {
  private final LongAdder calls = new LongAdder();
  private final String limit;

  CallsInFlight(String limit) {
    this.limit = limit;
  }

  /** The limit's name. */
  public String limit() {
    return limit;
  }

  /** How many there are now. */
  public long count() {
    // The sum is no snapshot, and may see the end of a call without its start.
    return Math.max(0, calls.sum());
  }

  void add(int change) {
    calls.add(change);
  }
}
