package dev.weir.internal.spring.method;

import dev.weir.adapter.Permit;
import dev.weir.annotation.RateLimitExceededException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * Decides on a call on the thread that makes it. A method that returns a publisher runs there too,
 * since outside WebFlux it may need what that thread holds, such as the security context.
 */
final class BlockingInvoker implements Invoker {
  private final Supplier<ServedRequest.OnThread> requests;
  private final Supplier<ObservationRegistry> observations;
  private final Supplier<Resubscriptions> resubscriptions;

  BlockingInvoker(BeanFactory beans) {
    this.requests = beanOr(beans, ServedRequest.OnThread.class, () -> null);
    this.observations = beanOr(beans, ObservationRegistry.class, ObservationRegistry.NOOP);
    this.resubscriptions = beanOr(beans, Resubscriptions.class, declared -> null);
  }

  @Override
  public @Nullable Object invoke(GuardedMethod method, MethodInvocation invocation)
      throws Throwable {
    return method.run(invocation, acquire(method, invocation.getArguments()));
  }

  @Override
  public MethodInterceptor attempts(GuardedMethod method, @Nullable Object[] arguments) {
    GuardedMethod read = method.forAttempts(requests.get().find(), arguments);
    return attempt -> invoke(read, attempt);
  }

  /** A refusal is named in the current observation, be it a request's or a scheduled job's. */
  Permit acquire(GuardedMethod method, @Nullable Object[] arguments) {
    ServedRequest request = requests.get().find();
    Resubscriptions.OfType publisher = resubscriptions.get().to(method.method().getReturnType());
    try {
      if (publisher == null) {
        return method.acquire(request, arguments);
      }
      GuardedMethod read = method.forAttempts(request, arguments);
      return publisher.charge(read.acquire(request, arguments), read.guard());
    } catch (RateLimitExceededException refusal) {
      Observation current = observations.get().getCurrentObservation();
      if (current != null) {
        current.highCardinalityKeyValue("weir.limit", refusal.limitName());
      }
      throw refusal;
    }
  }

  static <T> Supplier<T> beanOr(BeanFactory beans, Class<T> type, T otherwise) {
    return SingletonSupplier.of(() -> beans.getBeanProvider(type).getIfUnique(() -> otherwise))
        ::obtain;
  }
}
