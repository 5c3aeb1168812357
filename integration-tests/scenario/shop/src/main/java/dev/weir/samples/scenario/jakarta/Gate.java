package dev.weir.samples.scenario.jakarta;

import java.util.concurrent.Semaphore;

/** Keeps a request in flight until another request lets it go on. */
final class Gate {
  private final Semaphore passes = new Semaphore(0);

  void await() {
    passes.acquireUninterruptibly();
  }

  boolean isHolding() {
    return passes.hasQueuedThreads();
  }

  void letOneThrough() {
    passes.release();
  }
}
