package dev.weir.internal.spring.reactive;

import dev.weir.internal.spring.method.GuardedMethod;
import dev.weir.internal.spring.method.ServedRequest;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The request on whose behalf this thread is running a handler, for code that has no context. */
final class CurrentRequest implements ServedRequest.OnThread {
  @SuppressWarnings("ThreadLocalUsage") // an application has one instance
  private final ThreadLocal<@Nullable Scope> current = new ThreadLocal<>();

  /** A request and, while a controller's proxy is being called, the method that it has paid for. */
  private record Scope(@Nullable ServedExchange request, @Nullable GuardedMethod paid) {}

  /** What runs in a scope. */
  interface Work<E extends Throwable> {
    @Nullable Object run() throws E;
  }

  @Override
  public @Nullable ServedExchange find() {
    Scope scope = current.get();
    return scope == null ? null : scope.request();
  }

  /** Whether this call has been paid for. That holds for one call only. */
  boolean redeem(GuardedMethod method) {
    Scope scope = current.get();
    if (scope == null || !method.equals(scope.paid())) {
      return false;
    }
    current.set(new Scope(scope.request(), null));
    return true;
  }

  <E extends Throwable> @Nullable Object run(
      @Nullable ServedExchange request, @Nullable GuardedMethod paid, Work<E> work) throws E {
    Scope outer = current.get();
    current.set(new Scope(request, paid));
    try {
      return work.run();
    } finally {
      current.set(outer);
    }
  }

  /** Makes the request known to all that the work does before it first has to wait. */
  <T> Mono<T> subscribing(ServedExchange request, Mono<T> work) {
    return Mono.fromDirect(
        subscriber ->
            run(
                request,
                null,
                () -> {
                  work.subscribe(subscriber);
                  return null;
                }));
  }
}
