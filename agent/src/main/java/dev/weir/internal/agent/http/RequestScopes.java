package dev.weir.internal.agent.http;

import dev.weir.adapter.Guard;
import dev.weir.internal.support.LogThrottle;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The request that each thread is serving. */
public final class RequestScopes {
  @SuppressWarnings("ThreadLocalUsage") // there is one instance
  private final ThreadLocal<@Nullable RequestScope> innermost = new ThreadLocal<>();

  @SuppressWarnings("ThreadLocalUsage") // there is one instance
  private final ThreadLocal<@Nullable Supplier<@Nullable ServedRequest>> task = new ThreadLocal<>();

  final LogThrottle swallowedWarning = LogThrottle.once();
  final Guard guard;
  final BooleanSupplier hasLateRules;

  /**
   * Makes one for requests that pass a guard.
   *
   * @param hasLateRules whether some limit can be applied only after authentication
   */
  public RequestScopes(Guard guard, BooleanSupplier hasLateRules) {
    this.guard = guard;
    this.hasLateRules = hasLateRules;
  }

  /** This thread's innermost scope, or null outside a request. */
  public @Nullable RequestScope current() {
    return innermost.get();
  }

  /** This thread's innermost scope, or else the request whose asynchronous task it is running. */
  public @Nullable ServedRequest served() {
    RequestScope scope = current();
    if (scope != null) {
      return scope;
    }
    Supplier<@Nullable ServedRequest> request = task.get();
    return request == null ? null : request.get();
  }

  /** Marks the start of a task, whose supplier gives null once the request is over, or its end. */
  void setTask(@Nullable Supplier<@Nullable ServedRequest> request) {
    task.set(request);
  }

  void setCurrent(@Nullable RequestScope scope) {
    innermost.set(scope);
  }
}
