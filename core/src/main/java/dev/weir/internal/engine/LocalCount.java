package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Role;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.memory.MemoryStore;
import java.util.List;

/**
 * This instance's own count of the keys that Redis counts. It follows Redis's answers, so that in
 * an outage a key goes on from where it was, and does not get a second budget. With {@code
 * instances: n} it holds an nth of each limit.
 */
record LocalCount(MemoryStore memory) {
  /** Takes over what Redis has just said of a claim's key. */
  void follow(Claim claim, Verdict answer) {
    Budget share = share(new Claim(claim.budget(), claim.key(), 1)).budget();
    int parts = parts(share);
    long used = Math.max(0, share.quota().permits() - (answer.remaining() + parts - 1) / parts);
    memory.setUsed(share, claim.key(), answer.resetMillis(), known -> used);
  }

  List<Verdict> decide(Action action, List<Claim> claims) {
    List<Claim> shares = claims.stream().map(LocalCount::share).toList();
    return memory.decide(action, shares).stream().map(Verdict::asDegraded).toList();
  }

  /** Frees a call's slots. Slots are all alike, so it takes the oldest and needs no receipt. */
  void release(Claim slot) {
    memory.setUsed(share(slot).budget(), slot.key(), 0, known -> Math.max(0, known - slot.cost()));
  }

  void renew(Claim slot) {
    boolean wasCounted = used(slot) >= slot.cost();
    decide(Action.CHARGE, List.of(slot));
    if (wasCounted) {
      release(slot);
    }
  }

  long used(Claim claim) {
    return memory.used(share(claim).budget(), claim.key());
  }

  /** This instance's part of the limit, rounded up, and enough for one request that could pass. */
  private static Claim share(Claim claim) {
    Budget budget = claim.budget();
    if (parts(budget) == 1 || claim.cost() > budget.quota().permits()) {
      return claim;
    }
    Budget share = budget.with(budget.quota().divided(parts(budget), claim.cost()));
    return new Claim(share, claim.key(), claim.cost(), claim.receipt());
  }

  private static int parts(Budget budget) {
    return budget.role() == Role.BAN ? 1 : budget.policy().instances();
  }
}
