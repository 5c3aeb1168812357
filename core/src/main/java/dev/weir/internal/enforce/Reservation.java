package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.engine.Decider;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Outcome;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.OpenCall;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One decision on some charges. A limit that counts only some outcomes charges first and refunds
 * after, so that attempts in parallel cannot overshoot it.
 */
public final class Reservation implements OpenCall {
  private final Decider decider;
  private final List<Charge> charges;
  private final List<PermitRequest> requests;
  private final List<LimitResult> results;
  private boolean settled;

  Reservation(
      Decider decider,
      List<Charge> charges,
      List<PermitRequest> requests,
      List<LimitResult> results) {
    this.decider = decider;
    this.charges = charges;
    this.requests = requests;
    this.results = results;
  }

  /** Makes all the charges, of which there is at least one, or none. */
  public static Reservation make(Decider decider, List<Charge> charges) {
    List<PermitRequest> requests = Charge.requests(charges);
    return new Reservation(decider, charges, requests, decider.decide(Action.ACQUIRE, requests));
  }

  /** Like {@link #make}, without blocking. */
  public static CompletableFuture<Reservation> makeAsync(Decider decider, List<Charge> charges) {
    List<PermitRequest> requests = Charge.requests(charges);
    return decider
        .acquireAsync(requests)
        .thenApply(results -> new Reservation(decider, charges, requests, results));
  }

  /** The result that speaks for the decision, and that can end its call. */
  public LimitResult result() {
    LimitResult tightest = LimitResult.tightest(results);
    return isProvisional() && tightest.allowed() ? tightest.holding(this) : tightest;
  }

  @Override
  public CompletableFuture<?> release() {
    OpenCall slots = results.get(0).openCall();
    return slots == null ? CompletableFuture.completedFuture(this) : slots.release();
  }

  @Override
  public CompletableFuture<?> complete(int status, @Nullable Throwable error) {
    return settle(new Outcome(status, null, error));
  }

  /** Frees its slots and makes its charges final. Only the first time counts. */
  public CompletableFuture<?> settle(Outcome outcome) {
    return CompletableFuture.allOf(release(), settleCharges(outcome));
  }

  /** Like {@link #settle}, but it keeps its slots. */
  CompletableFuture<?> settleCharges(Outcome outcome) {
    return isProvisional() && isFirstEnd()
        ? adjust(outcome)
        : CompletableFuture.completedFuture(this);
  }

  List<Charge> charges() {
    return charges;
  }

  private boolean isProvisional() {
    for (Charge charge : charges) {
      if (charge.isProvisional()) {
        return true;
      }
    }
    return false;
  }

  private synchronized boolean isFirstEnd() {
    boolean first = !settled;
    settled = true;
    return first;
  }

  private CompletableFuture<?> adjust(Outcome outcome) {
    List<PermitRequest> refunds = new ArrayList<>();
    List<PermitRequest> more = new ArrayList<>();
    boolean[] seen = new boolean[requests.size()];
    for (Charge charge : charges) {
      if (!charge.isProvisional() || !wasCharged(charge)) {
        continue;
      }
      long owed = owed(charge, outcome);
      for (int i = 0; i < requests.size(); i++) {
        PermitRequest request = requests.get(i);
        LimitSpec spec = request.spec();
        if (!seen[i] && request.key().equals(charge.key()) && isOf(charge, spec)) {
          seen[i] = true;
          long paid = spec.role().isRate() ? request.cost() : 0;
          if (owed < paid) {
            refunds.add(new PermitRequest(spec, request.key(), paid - owed, results.get(i)));
          } else if (owed > paid) {
            more.add(new PermitRequest(spec, request.key(), owed - paid));
          }
        }
      }
    }
    return CompletableFuture.allOf(
        decider.adjust(Action.CHARGE, more), decider.adjust(Action.REFUND, refunds));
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
      return charge.caller() != null ? charge.costSource().of(charge.caller()) : charge.cost();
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
