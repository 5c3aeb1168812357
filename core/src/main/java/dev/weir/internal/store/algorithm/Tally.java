package dev.weir.internal.store.algorithm;

/**
 * What one key has spent of one limit. A request fits when {@code used + cost <= permits}.
 *
 * <p>Times are epoch milliseconds. A tally carries its own time and needs no timer. When the clock
 * steps back, {@link #used} moves that time back too: no less is in use than before, and the wait
 * does not grow by the step. The store guards a tally by its monitor.
 */
public abstract class Tally {
  /** The memory store's bookkeeping, kept here to save an object for every key. */
  public int lockOrder;

  /** The memory store's too: until when the key is being refused. */
  public long refusedUntil;

  Tally() {}

  /** The permits in use, rounded up. */
  public abstract long used(Quota quota, long now);

  /**
   * The permits in use under the limit that last charged them, which may be another plan's.
   *
   * @param quota any that is filed under the same budget id
   */
  public long usedAsCharged(Quota quota, long now) {
    return used(quota, now);
  }

  /** The time until {@link #used} has fallen to {@code target}, which it is above now. */
  public abstract long timeUntil(Quota quota, long target, long now);

  /** The time until nothing is in use, given that something is. */
  public abstract long timeUntilIdle(Quota quota, long now);

  /** In a queue that is not empty, the time until a new caller's turn is near enough. */
  public long timeUntilWithinMaxWait(Quota quota, long now) {
    return 0;
  }

  /** The bytes of heap that it has gained since it was last asked; negative if it has shrunk. */
  public int takeGrowth() {
    return 0;
  }

  /** The sum of all that {@link #takeGrowth} has given. */
  public int growthTaken() {
    return 0;
  }

  /** Takes permits, right after {@link #used} was asked. */
  public abstract void charge(Quota quota, long cost, long now);

  /**
   * Puts so many permits in use, right after {@link #used} was asked, to follow another store.
   *
   * @param untilIdle when that store has nothing in use; zero if that is not known
   */
  public abstract void setUsed(Quota quota, long used, long untilIdle, long now);

  /**
   * Gives permits back, but only to the window that was charged. Something is in use.
   *
   * @param stamp when the tally was to be idle, as of that charge, which tells the window
   */
  public abstract void refund(Quota quota, long cost, long stamp, long now);
}
