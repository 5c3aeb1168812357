package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.internal.rules.Outcome;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A guard's answer.
 *
 * @param reservation null unless something depends on how the work ends
 * @param blocking whether the caller's thread may wait for the store
 */
record IssuedPermit(
    Map<String, String> headers,
    @Nullable Refusal refusal,
    @Nullable Reservation reservation,
    @Nullable Call request,
    boolean blocking)
    implements Permit {

  /** For work to which no limit applies. */
  static final Permit OPEN = new IssuedPermit(Map.of(), null, null, null, false);

  static Permit allowed(Map<String, String> headers) {
    return headers.isEmpty() ? OPEN : new IssuedPermit(headers, null, null, null, false);
  }

  static Permit refused(Map<String, String> headers, Refusal refusal) {
    return new IssuedPermit(headers, refusal, null, null, false);
  }

  @Override
  public boolean awaitsCompletion() {
    return reservation != null;
  }

  @Override
  public void complete(int status, @Nullable Throwable error) {
    settle(status, error, blocking);
  }

  @Override
  public @Nullable Object completeAfter(@Nullable Object result) {
    if (reservation != null && result instanceof CompletionStage<?> future) {
      future.whenComplete((value, failure) -> settle(0, failure, false));
    } else {
      complete(0, null);
    }
    return result;
  }

  private void settle(int status, @Nullable Throwable error, boolean waiting) {
    if (reservation == null) {
      return;
    }
    try {
      List<String> location =
          request == null || status / 100 != 3 ? List.of() : request.responseHeaders("Location");
      CompletableFuture<?> settled =
          reservation.settle(
              new Outcome(status, location.isEmpty() ? null : location.get(0), error));
      if (waiting) {
        settled.join();
      }
    } catch (RuntimeException e) {
      LOG.error("Weir failed to settle a request or call, which stays charged", e);
    }
  }
}
