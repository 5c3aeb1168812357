package dev.weir.internal.spring.method;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.aop.target.EmptyTargetSource;

/** Advice around the limited methods of a bean. */
final class LimitsAdvisor extends StaticMethodMatcherPointcut implements PointcutAdvisor {
  /** Where it stands to the proxy's other advice. */
  enum Place {
    IN_FRONT,
    BEHIND
  }

  private final BeanMethods methods;
  private final Advice advice;
  private final Place place;

  LimitsAdvisor(BeanMethods methods, Advice advice, Place place) {
    this.methods = methods;
    this.advice = advice;
    this.place = place;
  }

  /**
   * Puts a proxy's limits in their places, also around what has been added since, as for
   * {@code @Async}. So a call is decided on its caller's thread, and one that is refused opens no
   * transaction.
   */
  static void arrange(Advised proxy) {
    for (Advisor each : proxy.getAdvisors()) {
      if (each instanceof LimitsAdvisor limits && !proxy.isFrozen()) {
        if (limits.place == Place.IN_FRONT) {
          proxy.removeAdvisor(limits);
          proxy.addAdvisor(0, limits);
        } else if (endsAtTarget(proxy)) {
          proxy.removeAdvisor(limits);
          proxy.addAdvisor(limits);
        }
      }
    }
  }

  /**
   * False for a repository or an HTTP interface. The advice that such a proxy came with is its
   * implementation, and nothing behind that is ever called.
   */
  private static boolean endsAtTarget(Advised proxy) {
    Class<?> target = proxy.getTargetClass();
    return target != null
        && !(proxy.getTargetSource() instanceof EmptyTargetSource)
        && (AopUtils.isCglibProxy(proxy)
            || Stream.of(proxy.getProxiedInterfaces())
                .allMatch(type -> type.isAssignableFrom(target) || type.getMethods().length == 0));
  }

  /** Whether the bean, or one that it is a proxy for, has all these limits in front of it. */
  static boolean guards(@Nullable Object bean, BeanMethods methods) {
    return bean instanceof Advised proxy
        && (Stream.of(proxy.getAdvisors())
                .anyMatch(
                    each ->
                        each instanceof LimitsAdvisor limits
                            && limits.methods.all().containsAll(methods.all()))
            || guards(AopProxyUtils.getSingletonTarget(proxy), methods));
  }

  @Override
  public boolean matches(Method method, Class<?> target) {
    return methods.calledBy(method) != null;
  }

  @Override
  public Pointcut getPointcut() {
    return this;
  }

  @Override
  public Advice getAdvice() {
    return advice;
  }
}
