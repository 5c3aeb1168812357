package dev.weir.internal.enforce;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.internal.engine.Decider;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Outcome;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.OpenCall;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One decision on some charges. A limit that counts only some outcomes charges first and refunds
 * after, so that attempts in parallel cannot overshoot it.
 */
public final class Reservation implements OpenCall {
  /** How soon a plan that had to be guessed may be known. */
  private static final long GUESS_MILLIS = 1_000;

  private final Decider decider;
  private final List<Charge> charges;
  private final List<PermitRequest> requests;
  private final List<LimitResult> results;
  private @Nullable List<Settlement> settlements;
  private boolean ended;
  private boolean inFlight = true;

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

  /** The decision that has had these results. */
  static Reservation of(Decider decider, List<Charge> charges, List<LimitResult> results) {
    return new Reservation(decider, charges, Charge.requests(charges), results);
  }

  /** Like {@link #make}, without blocking. */
  public static CompletableFuture<Reservation> makeAsync(Decider decider, List<Charge> charges) {
    List<PermitRequest> requests = Charge.requests(charges);
    return decider
        .acquireAsync(requests)
        .thenApply(results -> new Reservation(decider, charges, requests, results));
  }

  /** Like {@link #make}, but it waits a while if only attempts in flight stand in the way. */
  static Reservation makeOrWait(Decider decider, List<Charge> charges) {
    List<PermitRequest> requests = Charge.requests(charges);
    return new Reservation(decider, charges, requests, decider.acquireOrWait(requests));
  }

  /** Like {@link #makeOrWait}, without blocking. */
  static CompletableFuture<Reservation> makeOrWaitAsync(Decider decider, List<Charge> charges) {
    List<PermitRequest> requests = Charge.requests(charges);
    return decider
        .acquireOrWaitAsync(requests)
        .thenApply(results -> new Reservation(decider, charges, requests, results));
  }

  /** The result that speaks for the decision, and that can end its call. */
  public LimitResult result() {
    LimitResult tightest = LimitResult.tightest(results);
    if (!tightest.allowed()) {
      return anyGuess() ? LimitResult.tightest(resultsUntilPlansAreKnown()) : tightest;
    }
    return isProvisional() ? tightest.holding(this) : tightest;
  }

  /**
   * The result that a client who passes is told of, if any. A limit on failures says nothing about
   * how many requests it may send.
   */
  @Nullable LimitResult advertised() {
    List<LimitResult> told = results;
    for (Charge charge : charges) {
      if (charge.rule().outcomes().countOnlyFailures()) {
        String limit = charge.rule().name();
        told = told.stream().filter(each -> !each.spec().name().equals(limit)).toList();
      }
    }
    return told.isEmpty() ? null : LimitResult.tightest(told);
  }

  @Override
  public CompletableFuture<?> release() {
    return CompletableFuture.allOf(
        releaseSlots(), hasEnded() ? completedFuture(this) : endFlight());
  }

  @Override
  public CompletableFuture<?> complete(int status, @Nullable Throwable error) {
    return settle(Abandonment.outcome(status, null, error, false));
  }

  /** Frees its slots and makes its charges final. Only the first time counts. */
  public CompletableFuture<?> settle(Outcome outcome) {
    return CompletableFuture.allOf(releaseSlots(), settleCharges(outcome));
  }

  /** Like {@link #settle}, but it keeps its slots. */
  CompletableFuture<?> settleCharges(Outcome outcome) {
    if (!isProvisional() || !isFirstEnd()) {
      return completedFuture(this);
    }
    return endFlightAfter(
        forEachSettlement(
            each -> each.charge().isProvisional() ? each.end(outcome) : completedFuture(this)));
  }

  /** Undoes its charges for good, but for those to an address alone. It does not wait. */
  @SuppressWarnings("FutureReturnValueIgnored") // a refund that fails errs on the side of the limit
  void giveBack() {
    forEachSettlement(
        each -> each.charge().isByAddress() ? completedFuture(this) : each.giveBack());
  }

  /** Replaces the cost of a decision that has one charge. */
  CompletableFuture<?> settleCost(long actual) {
    return forEachSettlement(each -> each.cost(actual));
  }

  /** The handle of its slots, if it has any. Unlike its charges, that refers to no request. */
  @Nullable OpenCall slots() {
    return results.get(0).openCall();
  }

  List<Charge> charges() {
    return charges;
  }

  private CompletableFuture<?> releaseSlots() {
    OpenCall slots = slots();
    return slots == null ? completedFuture(this) : slots.release();
  }

  /**
   * A charge that is no longer in flight looks kept, so its refund must come first. The caller
   * still waits for only one answer from the store.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // a count that is not refunded expires
  private CompletableFuture<?> endFlightAfter(CompletableFuture<?> settled) {
    return settled.isDone()
        ? CompletableFuture.allOf(settled, endFlight())
        : settled.whenComplete((any, failure) -> endFlight());
  }

  /** Takes the attempt out of the counts of those in flight. Only the first time counts. */
  private CompletableFuture<?> endFlight() {
    List<CompletableFuture<?>> refunds = new ArrayList<>(1);
    if (wasInFlight()) {
      for (int i = 0; i < requests.size(); i++) {
        LimitResult result = results.get(i);
        if (result.spec().countsInFlight() && result.isChargedIn(results)) {
          refunds.add(decider.adjust(Action.REFUND, requests.get(i).withReceipt(result)));
        }
      }
    }
    return CompletableFuture.allOf(refunds.toArray(CompletableFuture<?>[]::new));
  }

  private synchronized boolean wasInFlight() {
    boolean was = inFlight;
    inFlight = false;
    return was;
  }

  private synchronized boolean hasEnded() {
    return ended;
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
    boolean first = !ended;
    ended = true;
    return first;
  }

  private boolean anyGuess() {
    for (int i = 0; i < charges.size(); i++) {
      if (charges.get(i).plan().guessed()) {
        return true;
      }
    }
    return false;
  }

  /** The key's own plan may allow even what the base rate never does. Other refusals stand. */
  private List<LimitResult> resultsUntilPlansAreKnown() {
    return results.stream()
        .map(
            each ->
                isGuess(each) && each.retryMillis() > GUESS_MILLIS
                    ? each.retryingAfter(GUESS_MILLIS).retryWithin(GUESS_MILLIS)
                    : each)
        .toList();
  }

  private boolean isGuess(LimitResult result) {
    for (Charge charge : charges) {
      if (charge.plan().guessed()
          && result.spec().role().isRate()
          && charge.rule().name().equals(result.spec().name())) {
        return true;
      }
    }
    return false;
  }

  private CompletableFuture<?> forEachSettlement(Function<Settlement, CompletableFuture<?>> step) {
    return CompletableFuture.allOf(
        settlements().stream().map(step).toArray(CompletableFuture[]::new));
  }

  /** Two charges may share a state, which is then the first one's to settle. */
  private synchronized List<Settlement> settlements() {
    if (settlements == null) {
      settlements = new ArrayList<>(charges.size());
      boolean[] taken = new boolean[requests.size()];
      for (Charge charge : charges) {
        List<Account> accounts = new ArrayList<>(2);
        for (int i = 0; i < taken.length; i++) {
          if (!taken[i] && isOf(charge, requests.get(i)) && wasCharged(charge)) {
            taken[i] = true;
            accounts.add(new Account(decider, requests.get(i), results.get(i)));
          }
        }
        settlements.add(new Settlement(charge, accounts));
      }
    }
    return settlements;
  }

  /** A spent shadow lets the request pass, but is not charged. */
  private boolean wasCharged(Charge charge) {
    return results.stream()
        .anyMatch(
            each -> each.spec().name().equals(charge.rule().name()) && each.isChargedIn(results));
  }

  private static boolean isOf(Charge charge, PermitRequest request) {
    LimitSpec spec = request.spec();
    return request.key().equals(charge.key())
        && spec.role() != BanRole.BAN
        && !spec.isConcurrency()
        && !spec.countsInFlight()
        && charge.plan().specs().contains(spec);
  }
}
