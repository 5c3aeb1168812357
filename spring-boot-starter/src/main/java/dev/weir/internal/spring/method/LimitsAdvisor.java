package dev.weir.internal.spring.method;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;

/** Advice around the limited methods of a bean. */
final class LimitsAdvisor extends StaticMethodMatcherPointcut implements PointcutAdvisor {
  private final BeanMethods methods;
  private final Advice advice;

  LimitsAdvisor(BeanMethods methods, Advice advice) {
    this.methods = methods;
    this.advice = advice;
  }

  /**
   * Puts a proxy's limits back in front of what has been added since, as for {@code @Async}. So a
   * call is decided on its caller's thread, and one that is refused opens no transaction.
   */
  static void moveToFront(Advised proxy) {
    Stream.of(proxy.getAdvisors())
        .filter(LimitsAdvisor.class::isInstance)
        .findFirst()
        .filter(limits -> proxy.indexOf(limits) > 0 && !proxy.isFrozen())
        .ifPresent(
            limits -> {
              proxy.removeAdvisor(limits);
              proxy.addAdvisor(0, limits);
            });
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
