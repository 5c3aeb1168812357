package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.internal.rules.Charge;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Charges each attempt at one call with what was read when the call was made.
 *
 * @param method with the limits that it had then
 */
record Attempts(MethodRateLimiter method, Supplier<List<Charge>> charges) implements MethodGuard {
  /** What reading throws, such as for an invalid key, is kept for each decision to deal with. */
  static Attempts read(MethodRateLimiter method, Supplier<List<Charge>> reading) {
    try {
      List<Charge> charges = reading.get();
      return new Attempts(method, () -> charges);
    } catch (RuntimeException failure) {
      return new Attempts(
          method,
          () -> {
            throw failure;
          });
    }
  }

  @Override
  public Permit acquire(@Nullable Call request, @Nullable Object @Nullable [] arguments) {
    return method.acquire(method.limits().get(), request, charges);
  }

  @Override
  public CompletionStage<Permit> acquireAsync(
      @Nullable Call request, @Nullable Object @Nullable [] arguments) {
    return method.acquireAsync(method.limits().get(), request, charges);
  }

  @Override
  public Set<String> sources() {
    return method.sources();
  }

  @Override
  public Optional<MethodGuard> only(boolean outbound) {
    Supplier<List<Charge>> chosen =
        () -> charges.get().stream().filter(each -> each.rule().isOutbound() == outbound).toList();
    return method
        .limits()
        .get()
        .only(outbound)
        .map(some -> new Attempts(method.under(some), chosen));
  }

  @Override
  public MethodGuard forAttempts(@Nullable Call request, @Nullable Object @Nullable [] arguments) {
    return this;
  }
}
