package dev.weir.internal.store;

import java.util.List;

/**
 * What a request asks of one budget.
 *
 * @param key as made by {@link Keys}
 */
public record Claim(Budget budget, String key, long cost) {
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
