package dev.weir.internal.rules.key;

import java.util.concurrent.atomic.AtomicInteger;

/** Whether any caller has had a value for one source of a key. */
final class Presence {
  /** So many callers without it, and none with it, are taken for a mistake in the rules. */
  private static final int TELLING = 10;

  private final AtomicInteger lacked = new AtomicInteger();
  private volatile boolean found;

  void note(boolean present) {
    if (found) {
      return;
    }
    if (present) {
      found = true;
    } else if (lacked.get() < TELLING) {
      lacked.incrementAndGet();
    }
  }

  boolean isNeverFound() {
    return !found && lacked.get() >= TELLING;
  }
}
