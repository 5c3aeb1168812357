package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.support.LogThrottle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what a request or call owes into a permit. Both kinds of guard decide through it. */
public final class Permits {
  private final LogThrottle faultReport = LogThrottle.everyMinute();
  private final Decider decider;
  private final Supplier<HttpSettings> settings;

  /** Makes one that follows whichever settings are in force. */
  public Permits(Decider decider, Supplier<HttpSettings> settings) {
    this.decider = decider;
    this.settings = settings;
  }

  HttpSettings settings() {
    return settings.get();
  }

  Permit acquire(@Nullable Call request, Supplier<List<Charge>> owed) {
    try {
      List<Charge> charges = owed.get();
      return charges.isEmpty()
          ? IssuedPermit.OPEN
          : issue(request, Reservation.make(decider, charges), true);
    } catch (RuntimeException e) {
      return failed(request, e);
    }
  }

  CompletableFuture<Permit> acquireAsync(@Nullable Call request, Supplier<List<Charge>> owed) {
    try {
      List<Charge> charges = owed.get();
      return charges.isEmpty()
          ? CompletableFuture.completedFuture(IssuedPermit.OPEN)
          : Reservation.makeAsync(decider, charges)
              .thenApply(reservation -> issue(request, reservation, false))
              .exceptionally(failure -> failed(request, failure));
    } catch (RuntimeException e) {
      return CompletableFuture.completedFuture(failed(request, e));
    }
  }

  private Permit issue(@Nullable Call request, Reservation reservation, boolean blocking) {
    LimitResult result = reservation.result();
    boolean silent = result.allowed() && reservation.isFor(settings().preflights());
    Map<String, String> headers =
        request == null || silent ? Map.of() : HeaderFormat.headers(result, settings(), request);
    if (!result.allowed()) {
      return IssuedPermit.refused(headers, RefusalReason.of(result).respond(settings(), request));
    }
    return result.hold() != null
        ? new IssuedPermit(headers, null, reservation, request, blocking)
        : IssuedPermit.allowed(headers);
  }

  /** A caller whose key cannot be told is refused. A fault of Weir's own refuses nobody. */
  private Permit failed(@Nullable Call request, Throwable failure) {
    if (failure instanceof InvalidKeyException problem) {
      return IssuedPermit.refused(Map.of(), RefusalReason.of(problem).respond(settings(), request));
    }
    if (faultReport.due()) {
      LOG.error("Weir failed on a request or call, and let it through", failure);
    }
    return IssuedPermit.OPEN;
  }
}
