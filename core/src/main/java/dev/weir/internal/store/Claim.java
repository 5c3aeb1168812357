package dev.weir.internal.store;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a request asks of one budget.
 *
 * @param key as made by {@link Keys}
 * @param receipt in a refund, the verdict of the charge that it undoes
 */
public record Claim(Budget budget, String key, long cost, @Nullable Verdict receipt) {
  /** Makes one that refunds nothing. */
  public Claim(Budget budget, String key, long cost) {
    this(budget, key, cost, null);
  }

  /** Whether any of the claims is on a budget of some kind. */
  public static boolean anyOn(List<Claim> claims, Predicate<Budget> kind) {
    for (int i = 0; i < claims.size(); i++) {
      if (kind.test(claims.get(i).budget)) {
        return true;
      }
    }
    return false;
  }

  /** The claim that undoes this one, given its verdict. */
  public Claim withReceipt(Verdict charge) {
    return new Claim(budget, key, cost, charge);
  }

  /** Whether what it undoes was decided without Redis. */
  public boolean wasChargedLocally() {
    return receipt != null && receipt.degraded();
  }

  /** What its cluster slot follows from. All keys of a stock share one, for the sake of baskets. */
  public String home() {
    return budget.isStock() ? budget.id() : key;
  }

  /** What tells a refund's window from any other. */
  public long stamp() {
    return receipt == null ? 0 : receipt.at() + receipt.resetMillis();
  }

  /**
   * Adds this to a decision, which must not ask one tally twice. Of two claims on a tally the
   * stricter parts are kept.
   */
  public void addTo(List<Claim> claims) {
    for (int i = 0; i < claims.size(); i++) {
      Claim other = claims.get(i);
      if (other.budget.id().equals(budget.id()) && other.key.equals(key)) {
        boolean tighter = budget.quota().permits() < other.budget.quota().permits();
        claims.set(i, new Claim(tighter ? budget : other.budget, key, Math.max(cost, other.cost)));
        return;
      }
    }
    claims.add(this);
  }
}
