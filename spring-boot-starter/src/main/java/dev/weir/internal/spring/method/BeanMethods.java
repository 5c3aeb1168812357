package dev.weir.internal.spring.method;

import dev.weir.annotation.RateLimit;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The limited methods of the beans of one class. */
final class BeanMethods {
  private final Map<Method, Optional<GuardedMethod>> called = new ConcurrentHashMap<>();
  private final GuardedMethods guards;
  private final List<Class<?>> types;
  private final List<GuardedMethod> all;

  BeanMethods(List<Class<?>> types, GuardedMethods guards) {
    this.guards = guards;
    this.types = types;
    this.all = methods(types).map(this::find).filter(Objects::nonNull).distinct().toList();
  }

  /**
   * Where a bean's limits may be written: in its class or, for a repository or another JDK proxy
   * whose class implements little of it, in the proxy's interfaces.
   */
  static List<Class<?>> typesOf(Object bean) {
    Class<?> target = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
    return Proxy.isProxyClass(bean.getClass()) && target != bean.getClass()
        ? List.of(target, bean.getClass())
        : List.of(target);
  }

  /** False for a library's class whose methods name a class that the application lacks. */
  static boolean areReadable(List<Class<?>> types) {
    try {
      return methods(types).findAny().isPresent();
    } catch (IllegalStateException missingClass) {
      return false;
    }
  }

  /** Whether any of the types or of their methods has a {@code @RateLimit}, or inherits one. */
  static boolean areAnnotated(List<Class<?>> types) {
    return Stream.<AnnotatedElement>concat(types.stream(), methods(types))
        .anyMatch(BeanMethods::isAnnotated);
  }

  static boolean isAnnotated(AnnotatedElement element) {
    return MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
        .isPresent(RateLimit.class);
  }

  /** The bean's own class, behind any proxy. */
  Class<?> target() {
    return types.get(0);
  }

  List<GuardedMethod> all() {
    return all;
  }

  /** What a call through a proxy meets; null if the method has no limits. */
  @Nullable GuardedMethod calledBy(Method method) {
    Optional<GuardedMethod> known = called.get(method);
    if (known == null) {
      known = Optional.ofNullable(find(method));
      called.put(method, known);
    }
    return known.orElse(null);
  }

  private @Nullable GuardedMethod find(Method method) {
    for (Class<?> type : types) {
      GuardedMethod found = guards.find(method, type);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static Stream<Method> methods(List<Class<?>> types) {
    Set<Method> methods = new LinkedHashSet<>();
    for (Class<?> type : types) {
      for (Class<?> each :
          Proxy.isProxyClass(type) ? type.getInterfaces() : new Class<?>[] {type}) {
        ReflectionUtils.doWithMethods(each, methods::add, ReflectionUtils.USER_DECLARED_METHODS);
      }
    }
    return methods.stream();
  }
}
