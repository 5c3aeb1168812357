package dev.weir.internal.engine;

import dev.weir.OnOutage;
import dev.weir.internal.memory.MemoryStore;
import dev.weir.internal.redis.Unanswered;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Role;
import dev.weir.internal.store.Verdict;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Decides without Redis, as each limit's outage policy says. */
record Fallback(MemoryStore local, InstantSource clock) {
  /** The longest pause between two probes of Redis. */
  private static final long RETRY_MILLIS = 1_000;

  List<Verdict> decide(Action action, List<Claim> claims, Unanswered.Kind reason) {
    List<Claim> counted = new ArrayList<>(claims.size());
    boolean denied = false;
    for (Claim claim : claims) {
      OnOutage policy = policy(claim.budget(), reason);
      denied |= policy == OnOutage.DENY && !claim.budget().isShadow();
      if (policy == OnOutage.LOCAL) {
        counted.add(share(claim));
      }
    }
    // A refund that Redis has missed is lost, which errs on the side of the limit.
    boolean idle =
        action == Action.REFUND || action == Action.RENEW || (denied && action == Action.ACQUIRE);
    Iterator<Verdict> counts = local.decide(idle ? Action.PEEK : action, counted).iterator();
    List<Verdict> verdicts = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      Budget budget = claim.budget();
      verdicts.add(
          switch (policy(budget, reason)) {
            case LOCAL -> counts.next().asDegraded();
            case ALLOW -> new Verdict(budget, budget.quota().permits(), 0, 0, clock.millis(), true);
            case DENY -> new Verdict(budget, 0, RETRY_MILLIS, RETRY_MILLIS, clock.millis(), true);
          });
    }
    return verdicts;
  }

  /**
   * A flood must not be able to switch its limit off by overloading Redis. Keys that are being
   * moved are not lost, so to count them afresh would admit too much.
   */
  private static OnOutage policy(Budget budget, Unanswered.Kind reason) {
    OnOutage policy = budget.policy().onOutage();
    return switch (reason) {
      case OUTAGE -> policy;
      case OVERLOAD -> policy == OnOutage.ALLOW ? OnOutage.LOCAL : policy;
      case MIGRATION -> policy == OnOutage.LOCAL ? OnOutage.DENY : policy;
    };
  }

  /** This instance's part of the limit, rounded up, and enough for one request that could pass. */
  private static Claim share(Claim claim) {
    Budget budget = claim.budget();
    int instances = budget.policy().instances();
    long permits = budget.quota().permits();
    if (instances == 1 || budget.role() == Role.BAN || claim.cost() > permits) {
      return claim;
    }
    return new Claim(
        budget.with(budget.quota().divided(instances, claim.cost())), claim.key(), claim.cost());
  }
}
