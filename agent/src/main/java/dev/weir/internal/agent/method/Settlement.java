package dev.weir.internal.agent.method;

import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.enforce.Admission;
import dev.weir.internal.rules.Outcome;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Settles a call's charges when it ends or, if it returns a future, when that does. */
record Settlement(Admission admission, Exit call) implements Exit {
  @Override
  public @Nullable Object returned(@Nullable Object result) {
    call.returned(result);
    if (result instanceof CompletionStage<?> future) {
      future.whenComplete((value, failure) -> admission.settleLater(Outcome.of(failure)));
    } else {
      admission.settle(Outcome.of(null));
    }
    return result;
  }

  @Override
  public Throwable threw(Throwable thrown) {
    call.threw(thrown);
    admission.settle(Outcome.of(thrown));
    return thrown;
  }
}
