package dev.weir.internal.store.memory;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Role;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.store.algorithm.Flow;
import dev.weir.internal.store.algorithm.Quota;
import dev.weir.internal.store.algorithm.Tally;
import java.util.Arrays;
import java.util.List;

/** Decides on tallies that the caller has locked. It is the twin of decide.lua. */
final class Ruling {
  private Ruling() {}

  /** Acquires from one budget that has no ban. */
  static Verdict acquire(Tally tally, Budget budget, long cost, long now) {
    long used = tally.used(budget.quota(), now);
    long wait = waitFor(tally, budget.quota(), used, cost, now);
    if (wait == 0) {
      tally.charge(budget.quota(), cost, now);
      used += cost;
    }
    noteRefusal(tally, wait, now);
    return verdict(tally, budget, used, wait, now);
  }

  static List<Verdict> decide(Action action, List<Claim> claims, Tally[] tallies, long now) {
    long[] waits = new long[tallies.length];
    if (action == Action.CHARGE || action == Action.REFUND || action == Action.RENEW) {
      for (int i = 0; i < tallies.length; i++) {
        adjust(action, claims.get(i), tallies[i], now);
      }
    } else {
      check(action == Action.ACQUIRE, claims, tallies, waits, now);
    }
    if (action == Action.ACQUIRE) {
      chargeIfAllFit(claims, tallies, waits, now);
    }
    Verdict[] verdicts = new Verdict[tallies.length];
    for (int i = 0; i < tallies.length; i++) {
      Budget budget = claims.get(i).budget();
      long used = tallies[i].used(budget.quota(), now);
      verdicts[i] = verdict(tallies[i], budget, used, waits[i], now);
    }
    return Arrays.asList(verdicts);
  }

  private static void check(
      boolean mayBan, List<Claim> claims, Tally[] tallies, long[] waits, long now) {
    boolean exceeded = false;
    for (int i = 0; i < tallies.length; i++) {
      Budget budget = claims.get(i).budget();
      Quota quota = budget.quota();
      long cost = claims.get(i).cost();
      waits[i] = waitFor(tallies[i], quota, tallies[i].used(quota, now), cost, now);
      if (budget.role() == Role.BAN) {
        if (mayBan && exceeded && waits[i] == 0) {
          tallies[i].charge(quota, cost, now);
          waits[i] = quota.period();
        }
        exceeded = false;
      }
      exceeded |= budget.role().startsBan() && waits[i] != 0 && waits[i] != Verdict.NEVER;
    }
  }

  private static void chargeIfAllFit(List<Claim> claims, Tally[] tallies, long[] waits, long now) {
    for (int i = 0; i < tallies.length; i++) {
      Budget budget = claims.get(i).budget();
      if (budget.role().isRate() && !isHeldBack(budget, claims, waits)) {
        tallies[i].charge(budget.quota(), claims.get(i).cost(), now);
      }
      noteRefusal(tallies[i], waits[i], now);
    }
  }

  private static boolean isHeldBack(Budget budget, List<Claim> claims, long[] waits) {
    for (int i = 0; i < waits.length; i++) {
      if (waits[i] != 0 && claims.get(i).budget().holdsBack(budget)) {
        return true;
      }
    }
    return false;
  }

  private static void adjust(Action action, Claim claim, Tally tally, long now) {
    Quota quota = claim.budget().quota();
    if (action != Action.CHARGE && tally.used(quota, now) > 0) {
      tally.refund(quota, claim.cost(), claim.stamp(), now);
    }
    long used = tally.used(quota, now);
    if (action != Action.REFUND && used < Bounds.MAX_USED) {
      tally.charge(quota, Math.min(claim.cost(), Bounds.MAX_USED - used), now);
    }
  }

  private static long waitFor(Tally tally, Quota quota, long used, long cost, long now) {
    long target = quota.permits() - cost;
    if (target < 0) {
      return Verdict.NEVER;
    }
    long wait = used <= target ? 0 : tally.timeUntil(quota, target, now);
    Flow flow = quota.flow();
    return flow != null && flow.paces() && used > 0
        ? Math.max(wait, tally.timeUntilWithinMaxWait(quota, now))
        : wait;
  }

  private static void noteRefusal(Tally tally, long wait, long now) {
    if (wait != 0 && wait != Verdict.NEVER) {
      tally.refusedUntil = Math.max(tally.refusedUntil, now + wait);
    }
  }

  private static Verdict verdict(Tally tally, Budget budget, long used, long wait, long now) {
    Quota quota = budget.quota();
    long remaining = Math.max(0, quota.permits() - used);
    long reset = used == 0 ? 0 : tally.timeUntilIdle(quota, now);
    long target = quota.permits() - remaining - 1;
    long refill = reset == 0 || target == 0 ? reset : tally.timeUntil(quota, target, now);
    return new Verdict(budget, remaining, wait, reset, refill, now, false, null);
  }
}
