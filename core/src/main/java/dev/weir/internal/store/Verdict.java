package dev.weir.internal.store;

import dev.weir.Decision;
import java.time.Duration;
import java.util.List;

/**
 * One budget's answer to a claim.
 *
 * @param retryMillis the time until the claim fits: zero if it does, {@link #NEVER} if it cannot
 * @param resetMillis the time until the key has nothing in use
 * @param at the store's clock at the decision, in epoch milliseconds
 */
public record Verdict(
    Budget budget, long remaining, long retryMillis, long resetMillis, long at, boolean degraded)
    implements Decision {
  public static final long NEVER = Long.MAX_VALUE;

  /**
   * The verdict that speaks for a whole decision. Of refusals it is the one with the longest wait:
   * usage only falls with time, so by then the others pass too. Else it has the least remaining.
   */
  public static Verdict tightest(List<Verdict> verdicts) {
    Verdict tightest = verdicts.get(0);
    for (int i = 1; i < verdicts.size(); i++) {
      if (verdicts.get(i).isTighterThan(tightest)) {
        tightest = verdicts.get(i);
      }
    }
    return tightest;
  }

  /** The same answer, marked as made without Redis. */
  public Verdict asDegraded() {
    return new Verdict(budget, remaining, retryMillis, resetMillis, at, true);
  }

  @Override
  public boolean allowed() {
    return retryMillis == 0;
  }

  @Override
  public long limit() {
    return budget.quota().permits();
  }

  @Override
  public boolean retryable() {
    return retryMillis != NEVER;
  }

  @Override
  public Duration retryAfter() {
    return retryable() ? Duration.ofMillis(retryMillis) : Duration.ZERO;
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

  private boolean isTighterThan(Verdict other) {
    if (retryMillis != other.retryMillis) {
      return retryMillis > other.retryMillis;
    }
    return remaining != other.remaining
        ? remaining < other.remaining
        : resetMillis > other.resetMillis;
  }
}
