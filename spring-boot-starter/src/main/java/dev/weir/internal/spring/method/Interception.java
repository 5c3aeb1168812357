package dev.weir.internal.spring.method;

import dev.weir.adapter.Coverage.Interceptor;
import dev.weir.annotation.RateLimitAgent;
import dev.weir.internal.spring.config.InvalidLimitsException;
import dev.weir.internal.spring.method.LimitsAdvisor.Place;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;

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
  private final BlockingInvoker blocking;
  private final Supplier<Invoker> invoker;

  Interception(GuardedMethods guards, BeanFactory beans) {
    this.guards = guards;
    this.blocking = new BlockingInvoker(beans);
    this.invoker = BlockingInvoker.beanOr(beans, Invoker.class, blocking);
  }

  /** Adds a bean's limits to its proxy. */
  void advise(Advised proxy, BeanMethods methods) {
    ProxyLimits limits = new ProxyLimits(proxy, methods, invoker);
    // In reverse, since each goes in front.
    markPaid(methods)
        .ifPresent(mark -> proxy.addAdvisor(0, new LimitsAdvisor(methods, mark, Place.BEHIND)));
    proxy.addAdvisor(0, new LimitsAdvisor(methods, limits.behind(), Place.BEHIND));
    proxy.addAdvisor(0, new LimitsAdvisor(methods, limits, Place.IN_FRONT));
    LimitsAdvisor.arrange(proxy);
  }

  /** What a proxy does last under the agent, when other advice may have moved to another thread. */
  private Optional<MethodInterceptor> markPaid(BeanMethods methods) {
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
          return blocking.acquire(guarded, arguments);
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
}
