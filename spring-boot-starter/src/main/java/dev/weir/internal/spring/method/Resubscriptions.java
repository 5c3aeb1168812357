package dev.weir.internal.spring.method;

import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import org.jspecify.annotations.Nullable;

/**
 * Charges the further subscriptions to a publisher whose call has paid for the first. An
 * application with Reactor has a bean of this type.
 */
public interface Resubscriptions {
  /** Gives null unless this type does its work anew for each subscriber, and can be replaced. */
  @Nullable OfType to(Class<?> declared);

  /** Those to one type of publisher. */
  interface OfType {
    /** The call's permit, which now replaces the result with one that asks the guard again. */
    Permit charge(Permit first, MethodGuard attempts);
  }
}
