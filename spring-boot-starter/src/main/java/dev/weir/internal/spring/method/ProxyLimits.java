package dev.weir.internal.spring.method;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.DefaultAdvisorChainFactory;

/**
 * Applies the limits on one proxy. They come in front of its other advice. But an outbound limit
 * counts the calls that go out, so it comes behind advice that may repeat or skip the call, such as
 * a retry or a cache.
 */
public final class ProxyLimits implements MethodInterceptor {
  /** Advice that passes each call on exactly once. Any other, such as an aspect, may not. */
  private static final Set<String> PASSING =
      Set.of(
          "org.springframework.aop.interceptor.ExposeInvocationInterceptor",
          "org.springframework.scheduling.annotation.AnnotationAsyncExecutionInterceptor",
          "org.springframework.transaction.interceptor.TransactionInterceptor");

  /** The attribute of an invocation in which what invokes its attempts is handed on. */
  private static final String ATTEMPTS = ProxyLimits.class.getName();

  private final Map<Method, Boolean> repeatable = new ConcurrentHashMap<>();
  private final MethodInterceptor behind = ProxyLimits::attempt;
  private final Advised proxy;
  private final BeanMethods methods;
  private final Supplier<Invoker> invoker;

  ProxyLimits(Advised proxy, BeanMethods methods, Supplier<Invoker> invoker) {
    this.proxy = proxy;
    this.methods = methods;
    this.invoker = invoker;
  }

  /** Whether some of a method's limits cannot be decided before the bean is called. */
  public static boolean areBehindAdvice(Object bean, Method called) {
    return bean instanceof Advised proxy
        && Stream.of(proxy.getAdvisors())
            .anyMatch(
                each ->
                    each.getAdvice() instanceof ProxyLimits limits
                        && limits.behindAdvice(called) != null);
  }

  /** The part of it that goes behind the other advice. */
  MethodInterceptor behind() {
    return behind;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    GuardedMethod all = requireNonNull(methods.calledBy(invocation.getMethod()));
    GuardedMethod outbound = behindAdvice(invocation.getMethod());
    if (outbound == null) {
      return invoker.get().invoke(all, invocation);
    }
    ((ProxyMethodInvocation) invocation)
        .setUserAttribute(ATTEMPTS, invoker.get().attempts(outbound, invocation.getArguments()));
    GuardedMethod inbound = all.only(false);
    return inbound == null ? invocation.proceed() : invoker.get().invoke(inbound, invocation);
  }

  private static @Nullable Object attempt(MethodInvocation invocation) throws Throwable {
    Object attempts = ((ProxyMethodInvocation) invocation).getUserAttribute(ATTEMPTS);
    return attempts == null
        ? invocation.proceed()
        : ((MethodInterceptor) attempts).invoke(invocation);
  }

  private @Nullable GuardedMethod behindAdvice(Method called) {
    Boolean known = repeatable.get(called);
    boolean may = known != null ? known : repeatable.computeIfAbsent(called, this::mayRepeatOrSkip);
    GuardedMethod all = may ? methods.calledBy(called) : null;
    return all == null ? null : all.only(true);
  }

  private boolean mayRepeatOrSkip(Method called) {
    List<Object> chain =
        DefaultAdvisorChainFactory.INSTANCE.getInterceptorsAndDynamicInterceptionAdvice(
            proxy, called, proxy.getTargetClass());
    return chain.contains(behind)
        && chain.subList(chain.indexOf(this) + 1, chain.indexOf(behind)).stream()
            .anyMatch(advice -> !PASSING.contains(advice.getClass().getName()));
  }
}
