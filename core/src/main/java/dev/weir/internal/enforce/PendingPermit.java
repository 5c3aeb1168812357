package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.internal.rules.Outcome;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.OpenCall;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A permit that holds slots, or whose charges depend on how the work ends. */
public final class PendingPermit implements Permit {
  private static final int SWITCHING_PROTOCOLS = 101;

  private final Permits issuer;
  private final Map<String, String> headers;
  private final Reservation reservation;
  private final @Nullable Call request;

  /** Whether the caller's thread may wait for the store. */
  private final boolean blocking;

  PendingPermit(
      Permits issuer,
      Map<String, String> headers,
      Reservation reservation,
      @Nullable Call request,
      boolean blocking) {
    this.issuer = issuer;
    this.headers = headers;
    this.reservation = reservation;
    this.request = request;
    this.blocking = blocking;
  }

  /** What frees the slots of a permit, if it has any, and does not keep its request reachable. */
  @SuppressWarnings("FutureReturnValueIgnored") // a release that fails is left to expire
  public static Runnable slotReleaseOf(@Nullable Permit permit) {
    Permit held = permit instanceof TimedPermit timed ? timed.limits() : permit;
    OpenCall slots = held instanceof PendingPermit pending ? pending.reservation.slots() : null;
    return slots == null ? () -> {} : slots::release;
  }

  @Override
  public Map<String, String> headers() {
    return headers;
  }

  @Override
  public @Nullable Refusal refusal() {
    return null;
  }

  @Override
  public boolean awaitsCompletion() {
    return true;
  }

  @Override
  public void complete(int status, @Nullable Throwable error) {
    settle(Math.max(status, 0), error, issuer.forRequests && status <= 0, blocking);
  }

  @Override
  public @Nullable Object completeAfter(@Nullable Object result, Class<?> declared) {
    try {
      if (result != null && CallLifetime.outlastsCall(result, declared)) {
        Object followed =
            CallLifetime.follow(result, declared, request, error -> settle(0, error, false, false));
        if (followed != null) {
          return followed;
        }
        issuer.reportUnfollowed(declared, "");
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      issuer.reportUnfollowed(declared, " (" + e.getClass().getName() + ")");
    }
    settle(0, null, false, blocking);
    return result;
  }

  /**
   * Reports that the request has switched protocols. Its slots are held until the connection
   * closes.
   *
   * @param closed whether it has; null if the server does not tell
   */
  @SuppressWarnings("FutureReturnValueIgnored") // a release that fails is left to expire
  public void completeUpgraded(@Nullable BooleanSupplier closed) {
    List<String> concurrency =
        reservation.charges().stream()
            .filter(charge -> charge.plan().specs().stream().anyMatch(LimitSpec::isConcurrency))
            .map(charge -> charge.rule().name())
            .toList();
    if (closed == null) {
      concurrency.forEach(issuer::reportUnheld);
    }
    if (closed == null || concurrency.isEmpty()) {
      complete(SWITCHING_PROTOCOLS, null);
    } else {
      // The server may reuse the request from now on, so nothing is read from it later.
      reservation.settleCharges(new Outcome(SWITCHING_PROTOCOLS, null, null)).join();
      issuer.watchlist.await(closed, reservation::release);
    }
  }

  /**
   * Frees its slots, and leaves its charges as an unknown outcome does. It neither blocks nor reads
   * the request, which the server may be reusing.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // a release that fails is left to expire
  public void drop() {
    reservation.release();
  }

  private void settle(int status, @Nullable Throwable error, boolean unanswered, boolean waiting) {
    try {
      List<String> location =
          request == null || status / 100 != 3 ? List.of() : request.responseHeaders("Location");
      CompletableFuture<?> settled =
          reservation.settle(
              Abandonment.outcome(
                  status, location.isEmpty() ? null : location.get(0), error, unanswered));
      if (waiting) {
        settled.join();
      }
    } catch (RuntimeException e) {
      LOG.error("Weir failed to settle a request or call, which stays charged", e);
    }
  }
}
