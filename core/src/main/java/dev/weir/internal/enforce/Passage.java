package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.rules.Outcome;
import dev.weir.internal.rules.request.Response;
import org.jspecify.annotations.Nullable;

/** What the gate has decided for a request. */
public sealed interface Passage {
  /** The request may go on, and that is all. */
  Passage OPEN = Final.OPEN;

  /** The request has been answered. */
  Passage CLOSED = Final.CLOSED;

  /** A decision that needs no more attention. */
  enum Final implements Passage {
    OPEN,
    CLOSED
  }

  /** The request may go on, and its charges depend on how it ends. */
  record Provisional(Reservation reservation, Response response) implements Passage {
    /** To be called once, when the response is complete. It never throws. */
    public void end(@Nullable Throwable thrown) {
      try {
        int status = thrown == null || response.isCommitted() ? response.status() : 500;
        reservation.settle(new Outcome(status, response.header("Location"), thrown));
      } catch (RuntimeException e) {
        LOG.error("Weir failed to settle a request, which stays charged", e);
      }
    }
  }
}
