package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.internal.enforce.plan.KeyPlans;
import dev.weir.internal.enforce.plan.ProvidedPlans;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.RefusalFormat;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.support.LogThrottle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what a request or call owes into a permit. Both kinds of guard decide through it. */
public final class Permits {
  final UnappliedLimits unapplied;
  final Watchlist watchlist;
  final Decider decider;
  final KeyPlans plans;
  final LogThrottle guessWarning = LogThrottle.once();

  /** Whether its permits are for requests, which end with a status, and not for methods. */
  final boolean forRequests;

  private final LogThrottle faultReport;
  private final String title;

  private final Supplier<HttpSettings> settings;

  /** Makes one outside a running Weir, as for a replay, where no connection is ever upgraded. */
  public Permits(Decider decider, Supplier<HttpSettings> settings) {
    this(
        decider,
        new KeyPlans(ProvidedPlans.withoutProvider(new UnappliedLimits())),
        settings,
        new UnappliedLimits(),
        new Watchlist());
  }

  /** Makes one that follows whichever settings are in force. */
  public Permits(
      Decider decider,
      KeyPlans plans,
      Supplier<HttpSettings> settings,
      UnappliedLimits unapplied,
      Watchlist watchlist) {
    this.decider = decider;
    this.plans = plans;
    this.settings = settings;
    this.unapplied = unapplied;
    this.watchlist = watchlist;
    this.faultReport = LogThrottle.everyMinute();
    this.title = "a request's handler";
    this.forRequests = true;
  }

  /** Makes one like another, whose messages name a method. */
  public Permits(Permits shared, String title) {
    this.decider = shared.decider;
    this.plans = shared.plans;
    this.settings = shared.settings;
    this.unapplied = shared.unapplied;
    this.watchlist = shared.watchlist;
    this.faultReport = shared.faultReport;
    this.title = title;
    this.forRequests = false;
  }

  /** The subject under which a method is listed if Weir cannot follow its result. */
  public static String afterReturnOf(String title) {
    return "the limit of " + title + " after it has returned";
  }

  void reportUnfollowed(Class<?> declared, String fault) {
    unapplied.report(
        afterReturnOf(title),
        ("it cannot see the end of the work in the %s that is returned%s, so it frees the slot and"
                + " counts the outcome at once. Declare and return a CompletionStage, a Mono or"
                + " another type that the manual lists, or limit the method that does the work")
            .formatted(declared.getName(), fault));
  }

  void reportUnheld(String limit) {
    unapplied.report(
        "limit \"" + limit + "\" on upgraded connections",
        "this server does not tell it when one closes, so a slot is freed after the handshake");
  }

  HttpSettings settings() {
    return settings.get();
  }

  /** Decides on what a request or call owes. A fault in working that out is caught here too. */
  Permit acquire(@Nullable Call request, Supplier<List<Charge>> owed) {
    try {
      List<Charge> charges = plans.apply(owed.get(), request);
      if (charges.isEmpty()) {
        return IssuedPermit.OPEN;
      }
      Charge first = charges.get(0);
      if (charges.size() == 1 && first.needsNoReservation()) {
        LimitSpec rate = first.plan().specs().get(0);
        LimitResult result = decider.acquire(rate, first.key(), first.cost());
        if (forRequests && request != null && result.allowed()) {
          EarlierCharges.note(
              request, charges, () -> Reservation.of(decider, charges, List.of(result)).giveBack());
        }
        return issue(request, first, result);
      }
      return issue(request, Reservation.makeOrWait(decider, charges), true);
    } catch (RuntimeException e) {
      return failed(request, e);
    }
  }

  CompletableFuture<Permit> acquireAsync(@Nullable Call request, Supplier<List<Charge>> owed) {
    try {
      return plans
          .applyAsync(owed.get(), request)
          .thenCompose(
              charges ->
                  charges.isEmpty()
                      ? CompletableFuture.completedFuture(IssuedPermit.OPEN)
                      : Reservation.makeOrWaitAsync(decider, charges)
                          .thenApply(reservation -> issue(request, reservation, false)))
          .exceptionally(failure -> failed(request, failure));
    } catch (RuntimeException e) {
      return CompletableFuture.completedFuture(failed(request, e));
    }
  }

  private Permit issue(@Nullable Call request, Reservation reservation, boolean blocking) {
    LimitResult result = reservation.result();
    if (forRequests && request != null && result.allowed()) {
      EarlierCharges.note(request, reservation.charges(), reservation::giveBack);
    }

    LimitResult told = result.allowed() ? reservation.advertised() : result;
    Permit permit =
        told == null
            ? IssuedPermit.OPEN
            : issue(request, chargeOf(told, reservation.charges()), told);
    if (!result.allowed() || result.openCall() == null) {
      return permit;
    }
    watch(request);
    return new PendingPermit(this, permit.headers(), reservation, request, blocking);
  }

  /** To be called for each request whose end something waits for. */
  void watch(@Nullable Call request) {
    if (request instanceof Watchlist.Watched watched) {
      watched.watchOn(watchlist);
    }
  }

  @SuppressWarnings("ReferenceEquality") // a limit in the file may be equal to the preflights' own
  private Permit issue(@Nullable Call request, Charge charge, LimitResult result) {
    Map<String, String> headers =
        request == null || (result.allowed() && charge.rule() == settings().preflights())
            ? Map.of()
            : HeaderFormat.headers(result, settings(), request);
    if (request != null && !result.allowed()) {
      LateLimits.release(request);
    }
    return result.allowed()
        ? IssuedPermit.allowed(headers)
        : new IssuedPermit(
            headers,
            RefusalReason.of(result).respond(charge.rule().refusal(), settings(), request));
  }

  /** The charge to the limit that has refused, or else the first. */
  private static Charge chargeOf(LimitResult result, List<Charge> charges) {
    for (int i = 1; !result.allowed() && i < charges.size(); i++) {
      if (charges.get(i).rule().name().equals(result.spec().name())) {
        return charges.get(i);
      }
    }
    return charges.get(0);
  }

  /** A caller whose key cannot be told is refused. A fault of Weir's own refuses nobody. */
  private Permit failed(@Nullable Call request, Throwable failure) {
    if (failure instanceof InvalidKeyException problem) {
      return new IssuedPermit(
          Map.of(), RefusalReason.of(problem).respond(RefusalFormat.USUAL, settings(), request));
    }
    reportFault(failure);
    return IssuedPermit.OPEN;
  }

  void reportFault(Throwable failure) {
    if (faultReport.due()) {
      LOG.error("Weir failed on a request or call, and let it through", failure);
    }
  }
}
