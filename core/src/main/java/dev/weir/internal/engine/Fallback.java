package dev.weir.internal.engine;

import dev.weir.OnOutage;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.redis.Unanswered;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Decides without Redis, as each limit's outage policy says, and notes what Redis has missed. */
record Fallback(LocalCount local, UnsentCharges unsent, InstantSource clock) {
  /** The longest pause between two probes of Redis. */
  private static final long RETRY_MILLIS = 1_000;

  /** Learns from Redis's answers, and gives them less what it has not been charged for yet. */
  List<Verdict> follow(Action action, List<Claim> claims, List<Verdict> answers) {
    List<Verdict> verdicts = answers;
    for (int i = 0; i < claims.size(); i++) {
      Claim claim = claims.get(i);
      Verdict answer = answers.get(i);
      if (action == Action.RENEW) {
        local.renew(claim);
      }
      long owed = unsent.isEmpty() ? 0 : unsent.owed(claim);
      if (owed > 0 && (action == Action.ACQUIRE || action == Action.PEEK)) {
        boolean charged = action == Action.ACQUIRE && answer.isChargedIn(answers);
        verdicts = new ArrayList<>(verdicts);
        verdicts.set(i, less(answer, owed, charged ? 0 : claim.cost()));
      } else if (owed == 0 && !claim.budget().isStock()) {
        local.follow(claim, answer);
      }
    }
    return verdicts;
  }

  List<Verdict> decide(Action action, List<Claim> claims, Unanswered why) {
    List<Claim> counted = new ArrayList<>(claims.size());
    boolean denied = false;
    for (Claim claim : claims) {
      OnOutage policy = policy(claim.budget(), why.kind());
      denied |= policy == OnOutage.DENY && !claim.budget().isShadow();
      if (policy == OnOutage.LOCAL) {
        counted.add(claim);
      }
      keepSlots(action, claim);
    }
    // A refund that Redis has missed is lost, which errs on the side of the limit.
    boolean charging = action == Action.CHARGE || (action == Action.ACQUIRE && !denied);
    Iterator<Verdict> counts = local.decide(charging ? action : Action.PEEK, counted).iterator();
    List<Verdict> verdicts = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      Budget budget = claim.budget();
      verdicts.add(
          switch (policy(budget, why.kind())) {
            case LOCAL -> counts.next();
            case ALLOW -> new Verdict(budget, budget.quota().permits(), 0, 0, clock.millis(), true);
            case DENY -> unavailable(budget);
          });
    }
    for (int i = 0; charging && i < claims.size(); i++) {
      Claim claim = claims.get(i);
      // A charge that Redis may have made is not made again. It will expire, but a slot must not.
      if ((!why.mayHaveRun() || claim.budget().isHeld())
          && counted.contains(claim)
          && (action == Action.CHARGE || verdicts.get(i).isChargedIn(verdicts))) {
        unsent.add(claim);
      }
    }
    return verdicts;
  }

  /** Takes back charges that were made without Redis. */
  List<Verdict> refund(List<Claim> claims) {
    List<Verdict> verdicts = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      unsent.subtract(claim, claim.cost());
      keepSlots(Action.REFUND, claim);
      Action rest = claim.budget().isHeld() ? Action.PEEK : Action.REFUND;
      verdicts.addAll(local.decide(rest, List.of(claim)));
    }
    return verdicts;
  }

  void reset(List<Claim> claims) {
    claims.forEach(claim -> unsent.subtract(claim, Long.MAX_VALUE));
    local.decide(Action.RESET, claims);
  }

  /**
   * The local count knows which calls are in flight here, whichever store gave them their slots.
   */
  private void keepSlots(Action action, Claim claim) {
    if (action == Action.RENEW) {
      local.renew(claim);
    } else if (action == Action.REFUND && claim.budget().isHeld()) {
      local.release(claim);
    }
  }

  /** An answer with fewer permits left, which refuses if it no longer has those that it needs. */
  private static Verdict less(Verdict answer, long owed, long needed) {
    long left = answer.remaining() - owed;
    boolean overruled = answer.fits() && left < needed;
    return new Verdict(
        answer.budget(),
        Math.max(0, left),
        overruled ? RETRY_MILLIS : answer.retryMillis(),
        answer.resetMillis(),
        answer.at(),
        overruled);
  }

  private Verdict unavailable(Budget budget) {
    Budget denying = budget.under(budget.policy().with(OnOutage.DENY));
    return new Verdict(denying, 0, RETRY_MILLIS, RETRY_MILLIS, clock.millis(), true);
  }

  /**
   * A flood must not be able to switch its limit off by overloading Redis. While Redis still holds
   * the counts, and other requests are still charged to them, to count apart would admit too much.
   */
  private static OnOutage policy(Budget budget, Unanswered.Kind reason) {
    OnOutage policy = budget.policy().onOutage();
    return switch (reason) {
      case OUTAGE -> policy;
      case OVERLOAD -> policy == OnOutage.ALLOW ? OnOutage.LOCAL : policy;
      case QUEUE_FULL -> OnOutage.DENY;
      case MIGRATION -> policy == OnOutage.LOCAL ? OnOutage.DENY : policy;
    };
  }
}
