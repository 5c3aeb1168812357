package dev.weir.internal.agent.method;

import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.enforce.Reservation;
import dev.weir.internal.rules.Outcome;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Settles a call's charges when it ends or, if it returns a future, when that does. */
record CompletionAdvice(Reservation reservation, Exit call) implements Exit {
  @Override
  public @Nullable Object returned(@Nullable Object result) {
    call.returned(result);
    if (result instanceof CompletionStage<?> future) {
      future.whenComplete((value, failure) -> reservation.settleLater(Outcome.of(failure)));
    } else {
      reservation.settle(Outcome.of(null));
    }
    return result;
  }

  @Override
  public Throwable threw(Throwable thrown) {
    call.threw(thrown);
    reservation.settle(Outcome.of(thrown));
    return thrown;
  }
}
