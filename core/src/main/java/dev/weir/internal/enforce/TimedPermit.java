package dev.weir.internal.enforce;

import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.internal.enforce.overload.LoadShedder;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The permit of a request whose time is a measure of the server's load. */
public final class TimedPermit implements Permit {
  private static final AtomicIntegerFieldUpdater<TimedPermit> ENDED =
      AtomicIntegerFieldUpdater.newUpdater(TimedPermit.class, "ended");

  private final Permit limits;
  private final LoadShedder.Ticket ticket;

  @SuppressWarnings(
      "UnusedVariable") // it is reached through ENDED, which saves each request an object
  private volatile int ended;

  TimedPermit(Permit limits, LoadShedder.Ticket ticket) {
    this.limits = limits;
    this.ticket = ticket;
  }

  /**
   * Ends the timing, and gives the permit of the request's limits, which is still to be completed.
   */
  public Permit endTiming(boolean failed) {
    if (ENDED.compareAndSet(this, 0, 1)) {
      ticket.end(System.nanoTime(), failed);
    }
    return limits;
  }

  Permit limits() {
    return limits;
  }

  @Override
  public Map<String, String> headers() {
    return limits.headers();
  }

  @Override
  public @Nullable Refusal refusal() {
    return null;
  }

  @Override
  public boolean awaitsCompletion() {
    return true;
  }

  @Override
  public void complete(int status, @Nullable Throwable error) {
    endTiming(status >= 400 || error != null).complete(status, error);
  }

  /** Work that goes on after it has returned is not timed further. */
  @Override
  public @Nullable Object completeAfter(@Nullable Object result, Class<?> declared) {
    return endTiming(true).completeAfter(result, declared);
  }
}
