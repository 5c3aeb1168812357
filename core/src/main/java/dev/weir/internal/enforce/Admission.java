package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Outcome;
import dev.weir.internal.rules.key.Unreadable;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Hold;
import dev.weir.internal.store.Role;
import dev.weir.internal.store.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * One decision on some charges. A limit that counts only some outcomes charges first and refunds
 * after, so that attempts in parallel cannot overshoot it.
 */
public final class Admission {
  private final Engine engine;
  private final List<Charge> charges;
  private final List<Claim> claims;
  private final List<Verdict> verdicts;

  private Admission(
      Engine engine, List<Charge> charges, List<Claim> claims, List<Verdict> verdicts) {
    this.engine = engine;
    this.charges = charges;
    this.claims = claims;
    this.verdicts = verdicts;
  }

  /** Makes all the charges, of which there is at least one, or none. */
  public static Admission decide(Engine engine, List<Charge> charges) {
    Charge first = charges.get(0);
    List<Budget> budgets = first.plan().budgets();
    if (charges.size() == 1 && budgets.size() == 1 && !first.isProvisional()) {
      Verdict verdict = engine.acquire(budgets.get(0), first.key(), first.cost());
      return new Admission(engine, charges, List.of(), List.of(verdict));
    }
    List<Claim> claims = new ArrayList<>(4);
    for (Charge charge : charges) {
      charge.claim(claims);
    }
    return new Admission(engine, charges, claims, engine.decide(Action.ACQUIRE, claims));
  }

  /** The verdict that speaks for the decision. */
  public Verdict verdict() {
    return Verdict.tightest(verdicts);
  }

  /** Whether it must hear how the work ends. */
  public boolean awaitsOutcome() {
    return verdicts.get(0).hold() != null
        || (!claims.isEmpty()
            && verdict().allowed()
            && charges.stream().anyMatch(Charge::isProvisional));
  }

  /** Makes the charges final, and waits for the store. */
  public void settle(Outcome outcome) {
    verdicts.get(0).release();
    settle(outcome, engine::decide);
  }

  /** Like {@link #settle}, for a thread that must not block. */
  @SuppressWarnings("FutureReturnValueIgnored") // nothing depends on the answer
  public void settleLater(Outcome outcome) {
    Hold hold = verdicts.get(0).hold();
    if (hold != null) {
      hold.releaseLater();
    }
    settle(outcome, engine::decideAsync);
  }

  private void settle(Outcome outcome, BiConsumer<Action, List<Claim>> store) {
    List<Claim> refunds = new ArrayList<>();
    List<Claim> more = new ArrayList<>();
    boolean[] settled = new boolean[claims.size()];
    for (Charge charge : charges) {
      if (!charge.isProvisional() || !wasCharged(charge)) {
        continue;
      }
      long owed = owed(charge, outcome);
      for (int i = 0; i < claims.size(); i++) {
        Claim claim = claims.get(i);
        Budget budget = claim.budget();
        if (!settled[i] && claim.key().equals(charge.key()) && isOf(charge, budget)) {
          settled[i] = true;
          long paid = budget.role().isRate() ? claim.cost() : 0;
          if (owed < paid) {
            refunds.add(new Claim(budget, claim.key(), paid - owed, verdicts.get(i)));
          } else if (owed > paid) {
            more.add(new Claim(budget, claim.key(), owed - paid));
          }
        }
      }
    }
    if (!more.isEmpty()) {
      store.accept(Action.CHARGE, more);
    }
    if (!refunds.isEmpty()) {
      store.accept(Action.REFUND, refunds);
    }
  }

  /** A spent shadow lets the request pass, but is not charged. */
  private boolean wasCharged(Charge charge) {
    return verdicts.stream()
        .anyMatch(
            each ->
                each.budget().name().equals(charge.rule().name()) && each.isChargedIn(verdicts));
  }

  private static boolean isOf(Charge charge, Budget budget) {
    return budget.role() != Role.BAN
        && !budget.isHeld()
        && charge.plan().budgets().contains(budget);
  }

  private static long owed(Charge charge, Outcome outcome) {
    if (!charge.rule().counts(outcome)) {
      return 0;
    }
    try {
      return charge.price().isRevised() ? charge.price().of(charge.caller()) : charge.cost();
    } catch (Unreadable e) {
      if (charge.price().warning().due()) {
        LOG.warn(
            "Weir limit \"{}\" keeps the cost that it charged first. {}",
            charge.rule().name(),
            e.getMessage());
      }
      return charge.cost();
    }
  }
}
