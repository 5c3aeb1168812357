package dev.weir.internal.engine;

import dev.weir.internal.support.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Lets a caller yield its processor for a moment before it sleeps. To sleep and be woken costs more
 * than all the rest of a decision, and with a nearby Redis the answer is often there by then.
 *
 * <p>With a distant Redis that would only burn the processor, so it is not tried. On a saturated
 * host it does harm, since a thread that yields waits out another's time slice. So it goes on only
 * while four in five tries get the answer with no long yield, and otherwise rests, each time for
 * twice as long.
 */
final class YieldingWait {
  private static final int MAX_YIELDS = 128;
  private static final long PROMPT = Duration.ofMillis(2).toNanos();
  private static final long MIN_REST = Duration.ofMillis(25).toNanos();
  private static final long MAX_REST = Duration.ofSeconds(5).toNanos();
  private static final int PENALTY = 4;
  private static final int FIRST_CREDIT = 32;

  /** Enough to outlast a pause of the JVM, which fails every waiting caller at once. */
  private static final int MAX_CREDIT = 1_024;

  private final AtomicInteger credit = new AtomicInteger(FIRST_CREDIT);
  private final LongSupplier nanoTime;
  private final Runnable giveWay;
  private volatile long rest = MIN_REST;
  private volatile long restEnds;

  YieldingWait(LongSupplier nanoTime, Runnable giveWay) {
    this.nanoTime = nanoTime;
    this.giveWay = giveWay;
    this.restEnds = nanoTime.getAsLong();
  }

  /** Blocks until the answer is there, which it is by its deadline. An interrupt is kept. */
  <T> T forAnswer(CompletableFuture<T> answer, Engine from) {
    if (!answer.isDone() && from.isNear()) {
      until(answer);
    }
    return Futures.join(answer);
  }

  /** Returns when the answer is there, or when it is better to sleep. */
  void until(Future<?> answer) {
    long start = nanoTime.getAsLong();
    if (start - restEnds < 0) {
      return;
    }
    long now = start;
    boolean prompt = true;
    for (int i = 0; i < MAX_YIELDS && prompt && !answer.isDone(); i++) {
      long before = now;
      giveWay.run();
      now = nanoTime.getAsLong();
      prompt = now - before < PROMPT;
    }
    if (prompt && answer.isDone()) {
      reward();
    } else if (now - restEnds >= 0 && credit.addAndGet(-PENALTY) <= 0) {
      startRest(now);
    }
  }

  private void reward() {
    if (credit.get() < MAX_CREDIT && credit.incrementAndGet() == MAX_CREDIT) {
      rest = MIN_REST;
    }
  }

  private void startRest(long now) {
    long length = rest;
    restEnds = now + length;
    rest = Math.min(MAX_REST, 2 * length);
    credit.set(FIRST_CREDIT);
  }
}
