package dev.weir.internal.runtime;

import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Fails each call of a method for as long as one of its annotations has a mistake. */
record StrictGuard(MethodGuard guard, String title, BoundLimits limits) implements MethodGuard {
  @Override
  public Permit acquire(@Nullable Call request, @Nullable Object @Nullable [] arguments) {
    requireNoMistake();
    return guard.acquire(request, arguments);
  }

  @Override
  public CompletionStage<Permit> acquireAsync(
      @Nullable Call request, @Nullable Object @Nullable [] arguments) {
    return CompletableFuture.runAsync(this::requireNoMistake, Runnable::run)
        .thenCompose(checked -> guard.acquireAsync(request, arguments));
  }

  @Override
  public Set<String> sources() {
    return guard.sources();
  }

  @Override
  public String toString() {
    return guard.toString();
  }

  private void requireNoMistake() {
    Map<String, String> mistakes = limits.mistakes();
    if (!mistakes.isEmpty()) {
      throw new IllegalStateException(
          "%s may not run under -Dweir.strict=true, because Weir cannot enforce its @RateLimit: %s"
              .formatted(title, String.join("\n", mistakes.values())));
    }
  }
}
