package dev.weir.internal.runtime;

import dev.weir.adapter.Coverage.Interceptor;
import dev.weir.internal.enforce.MethodLimits;
import dev.weir.internal.engine.UnappliedLimits;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A method whose calls the agent passes to an adapter. A mistake in its limits shows only at its
 * first call, too late to stop a start-up. So each call fails, and asks the adapter again, since a
 * reload may mend the mistake.
 */
final class HandedOverMethod {
  private static final Interceptor UNLIMITED = arguments -> null;

  private final String title;
  private final String subject;
  private final Supplier<@Nullable Interceptor> adapter;
  private final UnappliedLimits unapplied;
  private volatile @Nullable Interceptor found;

  HandedOverMethod(
      Method method, Supplier<@Nullable Interceptor> adapter, UnappliedLimits unapplied) {
    this.title = method.getDeclaringClass().getName() + "#" + method.getName();
    this.subject = "the limit of " + method;
    this.adapter = adapter;
    this.unapplied = unapplied;
  }

  /** What to run before the next call. */
  Interceptor interceptor() {
    Interceptor known = found;
    return known != null ? known : find();
  }

  private Interceptor find() {
    try {
      Interceptor interceptor = Objects.requireNonNullElse(adapter.get(), UNLIMITED);
      unapplied.clear(subject);
      found = interceptor;
      return interceptor;
    } catch (IllegalArgumentException e) {
      String mistake = String.valueOf(e.getMessage());
      unapplied.reportMistake(subject, mistake);
      return arguments -> {
        throw MethodLimits.failure(title, mistake);
      };
    }
  }
}
