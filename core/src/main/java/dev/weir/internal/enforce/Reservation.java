package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Outcome;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.ConcurrencyPermit;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * One decision on some charges. A limit that counts only some outcomes charges first and refunds
 * after, so that attempts in parallel cannot overshoot it.
 */
public final class Reservation {
  private final Engine engine;
  private final List<Charge> charges;
  private final List<PermitRequest> requests;
  private final List<LimitResult> results;

  private Reservation(
      Engine engine,
      List<Charge> charges,
      List<PermitRequest> requests,
      List<LimitResult> results) {
    this.engine = engine;
    this.charges = charges;
    this.requests = requests;
    this.results = results;
  }

  /** Makes all the charges, of which there is at least one, or none. */
  public static Reservation decide(Engine engine, List<Charge> charges) {
    Charge first = charges.get(0);
    List<LimitSpec> specs = first.plan().specs();
    if (charges.size() == 1 && specs.size() == 1 && !first.isProvisional()) {
      LimitResult result = engine.acquire(specs.get(0), first.key(), first.cost());
      return new Reservation(engine, charges, List.of(), List.of(result));
    }
    List<PermitRequest> requests = new ArrayList<>(4);
    for (Charge charge : charges) {
      charge.addRequests(requests);
    }
    return new Reservation(engine, charges, requests, engine.decide(Action.ACQUIRE, requests));
  }

  /** The result that speaks for the decision. */
  public LimitResult result() {
    return LimitResult.tightest(results);
  }

  /** Whether it must hear how the work ends. */
  public boolean awaitsOutcome() {
    return results.get(0).hold() != null
        || (!requests.isEmpty()
            && result().allowed()
            && charges.stream().anyMatch(Charge::isProvisional));
  }

  /** Makes the charges final, and waits for the store. */
  public void settle(Outcome outcome) {
    results.get(0).release();
    settle(outcome, engine::decide);
  }

  /** Like {@link #settle}, for a thread that must not block. */
  @SuppressWarnings("FutureReturnValueIgnored") // nothing depends on the answer
  public void settleLater(Outcome outcome) {
    ConcurrencyPermit hold = results.get(0).hold();
    if (hold != null) {
      hold.releaseLater();
    }
    settle(outcome, engine::decideAsync);
  }

  private void settle(Outcome outcome, BiConsumer<Action, List<PermitRequest>> store) {
    List<PermitRequest> refunds = new ArrayList<>();
    List<PermitRequest> more = new ArrayList<>();
    boolean[] settled = new boolean[requests.size()];
    for (Charge charge : charges) {
      if (!charge.isProvisional() || !wasCharged(charge)) {
        continue;
      }
      long owed = owed(charge, outcome);
      for (int i = 0; i < requests.size(); i++) {
        PermitRequest request = requests.get(i);
        LimitSpec spec = request.spec();
        if (!settled[i] && request.key().equals(charge.key()) && isOf(charge, spec)) {
          settled[i] = true;
          long paid = spec.role().isRate() ? request.cost() : 0;
          if (owed < paid) {
            refunds.add(new PermitRequest(spec, request.key(), paid - owed, results.get(i)));
          } else if (owed > paid) {
            more.add(new PermitRequest(spec, request.key(), owed - paid));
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
    return results.stream()
        .anyMatch(
            each -> each.spec().name().equals(charge.rule().name()) && each.isChargedIn(results));
  }

  private static boolean isOf(Charge charge, LimitSpec spec) {
    return spec.role() != BanRole.BAN
        && !spec.isConcurrency()
        && charge.plan().specs().contains(spec);
  }

  private static long owed(Charge charge, Outcome outcome) {
    if (!charge.rule().counts(outcome)) {
      return 0;
    }
    try {
      return charge.costSource().isRevised()
          ? charge.costSource().of(charge.caller())
          : charge.cost();
    } catch (InvalidKeyException e) {
      if (charge.costSource().warning().due()) {
        LOG.warn(
            "Weir limit \"{}\" keeps the cost that it charged first. {}",
            charge.rule().name(),
            e.getMessage());
      }
      return charge.cost();
    }
  }
}
