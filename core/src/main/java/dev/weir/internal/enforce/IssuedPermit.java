package dev.weir.internal.enforce;

import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A guard's answer when nothing depends on how the work ends. */
record IssuedPermit(Map<String, String> headers, @Nullable Refusal refusal) implements Permit {
  /** For work to which no limit applies. */
  static final Permit OPEN = new IssuedPermit(Map.of(), null);

  static Permit allowed(Map<String, String> headers) {
    return headers.isEmpty() ? OPEN : new IssuedPermit(headers, null);
  }

  @Override
  public boolean awaitsCompletion() {
    return false;
  }

  @Override
  public void complete(int status, @Nullable Throwable error) {
    // There is nothing to free or settle.
  }

  @Override
  public @Nullable Object completeAfter(@Nullable Object result, Class<?> declared) {
    return result;
  }
}
