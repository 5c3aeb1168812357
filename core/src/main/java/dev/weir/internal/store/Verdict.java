package dev.weir.internal.store;

import dev.weir.Decision;
import dev.weir.OnOutage;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Quota;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One budget's answer to a claim.
 *
 * @param retryMillis the time until the claim fits: zero if it does, {@link #NEVER} if it cannot
 * @param resetMillis the time until the key has nothing in use
 * @param refillMillis the time until more remains than does now: zero if nothing is in use
 * @param at the store's clock at the decision, in epoch milliseconds
 * @param hold the whole decision's, if it has taken places under concurrency limits
 */
public record Verdict(
    Budget budget,
    long remaining,
    long retryMillis,
    long resetMillis,
    long refillMillis,
    long at,
    boolean degraded,
    @Nullable Hold hold)
    implements Decision {
  public static final long NEVER = Long.MAX_VALUE;

  /** For a key to which no budget applies. */
  public static final Verdict UNLIMITED =
      new Verdict(
          Budget.of("unlimited", new Quota(Algorithm.FIXED_WINDOW, Long.MAX_VALUE, 1)),
          Long.MAX_VALUE,
          0,
          0,
          0,
          false);

  /** Makes one that holds nothing, and whose permits all come back at the reset. */
  public Verdict(
      Budget budget,
      long remaining,
      long retryMillis,
      long resetMillis,
      long at,
      boolean degraded) {
    this(budget, remaining, retryMillis, resetMillis, resetMillis, at, degraded, null);
  }

  /**
   * The verdict that speaks for a whole decision. Of refusals it is the one with the longest wait:
   * usage only falls with time, so by then the others pass too. Else it has the least remaining,
   * and is degraded if any of them is.
   */
  public static Verdict tightest(List<Verdict> verdicts) {
    Verdict tightest = verdicts.get(0);
    boolean degraded = tightest.degraded;
    for (int i = 1; i < verdicts.size(); i++) {
      Verdict verdict = verdicts.get(i);
      degraded |= verdict.degraded;
      if (verdict.isTighterThan(tightest)) {
        tightest = verdict;
      }
    }
    return degraded && tightest.allowed() ? tightest.asDegraded() : tightest;
  }

  /** The same answer some milliseconds later, if nothing has been charged since. */
  public Verdict after(long millis) {
    long retry = retryMillis == NEVER ? NEVER : Math.max(0, retryMillis - millis);
    long reset = Math.max(0, resetMillis - millis);
    long refill = Math.max(0, refillMillis - millis);
    return new Verdict(budget, remaining, retry, reset, refill, at + millis, degraded, null);
  }

  /** The same answer, with the handle that ends its call. */
  public Verdict holding(Hold handle) {
    return new Verdict(
        budget, remaining, retryMillis, resetMillis, refillMillis, at, degraded, handle);
  }

  /** The same answer, with waits of at most this long, if waiting can help. */
  public Verdict retryWithin(long millis) {
    long retry = retryMillis == NEVER ? NEVER : Math.min(retryMillis, millis);
    long refill = Math.min(refillMillis, millis);
    return new Verdict(budget, remaining, retry, resetMillis, refill, at, degraded, hold);
  }

  @Override
  public void release() {
    if (hold != null) {
      hold.release();
    }
  }

  /** The same answer, marked as made without Redis. */
  public Verdict asDegraded() {
    return new Verdict(budget, remaining, retryMillis, resetMillis, refillMillis, at, true, hold);
  }

  /**
   * Whether an acquisition that had these verdicts has charged this one's budget. A shadow is
   * charged as if it alone were enforced too.
   */
  public boolean isChargedIn(List<Verdict> decision) {
    return budget.role().isRate()
        && decision.stream().noneMatch(other -> !other.fits() && other.budget.holdsBack(budget));
  }

  /** Whether the claim fits. One on a shadow budget is allowed even if it does not. */
  public boolean fits() {
    return retryMillis == 0;
  }

  /** Whether it refuses only because Redis gave no answer. */
  public boolean isUnavailable() {
    return degraded && !allowed() && budget.policy().onOutage() == OnOutage.DENY;
  }

  @Override
  public boolean allowed() {
    return fits() || budget.isShadow();
  }

  @Override
  public long limit() {
    return budget.isStock() ? remaining : budget.quota().permits();
  }

  @Override
  public boolean retryable() {
    return retryMillis != NEVER || allowed();
  }

  @Override
  public Duration retryAfter() {
    return allowed() || !retryable() ? Duration.ZERO : Duration.ofMillis(retryMillis);
  }

  @Override
  public Duration resetAfter() {
    return Duration.ofMillis(resetMillis);
  }

  @Override
  public String toString() {
    String retry = retryable() ? "retry after " + retryMillis + " ms" : "can never pass";
    return "%s (%s): %s, %d left%s"
        .formatted(
            budget.name(),
            budget.quota(),
            allowed() ? "allowed" : "refused, " + retry,
            remaining,
            degraded ? ", degraded" : "");
  }

  /** A shadow is not the client's concern, nor is a ban that is not in force. */
  private int standing() {
    return (budget.isShadow() ? 0 : 2) + (budget.role().isRate() || !fits() ? 1 : 0);
  }

  private boolean isTighterThan(Verdict other) {
    if (standing() != other.standing()) {
      return standing() > other.standing();
    }
    if (retryMillis != other.retryMillis) {
      return retryMillis > other.retryMillis;
    }
    return remaining != other.remaining
        ? remaining < other.remaining
        : resetMillis > other.resetMillis;
  }
}
