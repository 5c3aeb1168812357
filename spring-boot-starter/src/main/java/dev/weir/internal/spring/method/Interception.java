package dev.weir.internal.spring.method;

import static java.util.Objects.requireNonNull;

import dev.weir.adapter.Coverage.Interceptor;
import dev.weir.adapter.Permit;
import dev.weir.annotation.RateLimitAgent;
import dev.weir.annotation.RateLimitExceededException;
import dev.weir.internal.spring.config.InvalidLimitsException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * What runs before a limited method. A call may come through a proxy, through the agent, or through
 * both, and is charged at the proxy if there is one.
 */
final class Interception {
  /** The method to which a proxy is just passing a call, which the agent is about to see. */
  @SuppressWarnings("ThreadLocalUsage") // an application has one instance
  private final ThreadLocal<GuardedMethod> paid = new ThreadLocal<>();

  private final Set<Class<?>> proxies = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean takenOver = new AtomicBoolean();
  private final GuardedMethods guards;
  private final Supplier<ServedRequest.OnThread> requests;
  private final Supplier<Invoker> invoker;
  private final Supplier<ObservationRegistry> observations;

  Interception(GuardedMethods guards, BeanFactory beans) {
    this.guards = guards;
    this.requests = beanOr(beans, ServedRequest.OnThread.class, () -> null);
    this.invoker = beanOr(beans, Invoker.class, this::block);
    this.observations = beanOr(beans, ObservationRegistry.class, ObservationRegistry.NOOP);
  }

  /** What a proxy does first. */
  MethodInterceptor outermost(BeanMethods methods) {
    return invocation ->
        invoker.get().invoke(requireNonNull(methods.calledBy(invocation.getMethod())), invocation);
  }

  /** What it does last under the agent, when other advice may have moved to another thread. */
  Optional<MethodInterceptor> innermost(BeanMethods methods) {
    MethodInterceptor markPaid =
        invocation -> {
          paid.set(methods.calledBy(invocation.getMethod()));
          try {
            return invocation.proceed();
          } finally {
            paid.remove();
          }
        };
    return Optional.of(markPaid).filter(any -> RateLimitAgent.isActive());
  }

  /** The agent sees a call of a JDK proxy before the proxy's advice does, and must leave it. */
  void noteProxy(Class<?> proxy) {
    proxies.add(proxy);
  }

  /** To be called as soon as the Weir is there. Only the first time counts. */
  void takeOverFromAgent(@Nullable ClassLoader loader) {
    if (loader != null && !takenOver.getAndSet(true)) {
      guards.coverage().takeOverFromAgent(loader, this::underAgent);
    }
  }

  /** What to run before each call that the agent hands over; null for nothing. */
  private @Nullable Interceptor underAgent(Method method, Class<?> receiver) {
    GuardedMethod guarded = findForAgent(method, receiver);
    return guarded == null
        ? null
        : arguments -> {
          if (guarded.equals(paid.get())) {
            paid.remove();
            return null;
          }
          return acquire(guarded, arguments);
        };
  }

  private @Nullable GuardedMethod findForAgent(Method method, Class<?> receiver) {
    if (proxies.contains(method.getDeclaringClass())) {
      return null;
    }
    // A method that is overridden has been reached through super, and is not the override's twin.
    boolean overridden = !AopUtils.getMostSpecificMethod(method, receiver).equals(method);
    try {
      return guards.find(method, overridden ? method.getDeclaringClass() : receiver);
    } catch (InvalidLimitsException mistake) {
      // That is how Weir is told to fail the call.
      throw new IllegalArgumentException(mistake.getMessage(), mistake);
    }
  }

  private @Nullable Object block(GuardedMethod method, MethodInvocation invocation)
      throws Throwable {
    return method.run(invocation, acquire(method, invocation.getArguments()));
  }

  /** A refusal is named in the current observation, be it a request's or a scheduled job's. */
  private Permit acquire(GuardedMethod method, @Nullable Object[] arguments) {
    try {
      return method.acquire(requests.get().find(), arguments);
    } catch (RateLimitExceededException refusal) {
      Observation current = observations.get().getCurrentObservation();
      if (current != null) {
        current.highCardinalityKeyValue("weir.limit", refusal.limitName());
      }
      throw refusal;
    }
  }

  private static <T> Supplier<T> beanOr(BeanFactory beans, Class<T> type, T otherwise) {
    return SingletonSupplier.of(() -> beans.getBeanProvider(type).getIfUnique(() -> otherwise))
        ::obtain;
  }
}
