package dev.weir.internal.algorithm;

/**
 * What one key has spent of one limit. A request fits when {@code used + cost <= permits}.
 *
 * <p>Times are epoch milliseconds. A tally carries its own time and needs no timer. When the clock
 * steps back it must report no less in use than it did before. The store guards it by its monitor.
 */
public abstract class Tally {
  /** The memory store's bookkeeping, kept here to save an object for every key. */
  public int lockOrder;

  /** The memory store's too: until when the key is being refused. */
  public long refusedUntil;

  Tally() {}

  /** The permits in use, rounded up. */
  public abstract long used(Quota quota, long now);

  /** The time until {@link #used} has fallen to {@code target}, which it is above now. */
  public abstract long timeUntil(Quota quota, long target, long now);

  /** The time until nothing is in use, given that something is. */
  public abstract long timeUntilIdle(Quota quota, long now);

  /** Takes permits. */
  public abstract void charge(Quota quota, long cost, long now);

  /**
   * Gives permits back, but only to the window that was charged. Something is in use.
   *
   * @param stamp when the tally was to be idle, as of that charge, which tells the window
   */
  public abstract void refund(Quota quota, long cost, long stamp, long now);
}
