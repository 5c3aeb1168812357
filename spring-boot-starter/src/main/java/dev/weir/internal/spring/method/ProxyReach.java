package dev.weir.internal.spring.method;

import dev.weir.annotation.RateLimitAgent;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;

/** Checks the limits of each class of bean, and reports those that a proxy cannot apply. */
final class ProxyReach {
  static final String AGENT = "-javaagent:weir-agent.jar, which reaches every annotated method";

  private final Set<BeanMethods> checked = ConcurrentHashMap.newKeySet();
  private final GuardedMethods guards;

  ProxyReach(GuardedMethods guards) {
    this.guards = guards;
  }

  /**
   * Says whether a proxy can limit any of the methods.
   *
   * @param byInterfaces whether that proxy has only the bean's interfaces, and not its class
   */
  boolean check(BeanMethods methods, Object bean, boolean byInterfaces) {
    List<GuardedMethod> reachable =
        methods.all().stream()
            .filter(method -> obstacle(method.method(), bean, byInterfaces) == null)
            .toList();
    if (checked.add(methods)) {
      for (GuardedMethod method : methods.all()) {
        PathVariables.check(method, methods.target(), guards::resolve);
        report(method, "", obstacle(method.method(), bean, byInterfaces));
      }
      OwnCalls.find(methods.target(), reachable)
          .forEach(
              (method, caller) ->
                  report(
                      method,
                      " when its own class calls it",
                      "the call in " + caller + " does not pass the bean's proxy"));
      if (methods.all().isEmpty()) {
        checkAnnotatedInVain(methods.target(), bean);
      }
    }
    return !reachable.isEmpty();
  }

  /** Reports all the methods of a bean that is there, unless one like it has been checked. */
  void reportIfMissed(BeanMethods methods, String bean) {
    for (GuardedMethod method : methods.all()) {
      if (!hasSeen(methods.target())) {
        report(
            method,
            "",
            ("the bean \"%s\" has no proxy, since it is a BeanPostProcessor, is needed by one, or"
                    + " was registered ready-made")
                .formatted(bean));
      }
    }
  }

  /** Whether a bean of this class, or of a subclass, has been seen. */
  boolean hasSeen(Class<?> type) {
    return checked.stream().anyMatch(methods -> type.isAssignableFrom(methods.target()));
  }

  /** The agent applies an annotation by itself, but knows nothing of the starter's rules. */
  private void report(GuardedMethod method, String when, @Nullable String obstacle) {
    boolean annotated =
        BeanMethods.isAnnotated(method.method())
            || BeanMethods.isAnnotated(method.method().getDeclaringClass());
    if (obstacle != null && !(annotated && RateLimitAgent.isActive())) {
      String remedy = annotated ? "" : "annotate it and ";
      guards
          .coverage()
          .reportUnapplied(
              "the limit of " + method + when,
              obstacle + ". Change that, or " + remedy + "start the JVM with " + AGENT);
    }
  }

  private void checkAnnotatedInVain(Class<?> target, Object bean) {
    Stream.concat(Stream.of(target), Stream.of(bean.getClass().getInterfaces()))
        .filter(type -> !type.isHidden() && BeanMethods.isAnnotated(type))
        .filter(type -> !Proxy.isProxyClass(type))
        .forEach(
            type ->
                guards
                    .coverage()
                    .reportUnapplied(
                        "@RateLimit on " + type.getName(),
                        "it limits the public methods that the type itself declares, and there is"
                            + " none. Declare or override those that you want limited"));
  }

  private static @Nullable String obstacle(Method method, Object bean, boolean byInterfaces) {
    int modifiers = method.getModifiers();
    if (Modifier.isStatic(modifiers) || Modifier.isPrivate(modifiers)) {
      return "a proxy cannot reach a "
          + (Modifier.isStatic(modifiers) ? "static" : "private")
          + " method";
    }
    if (byInterfaces) {
      boolean declared =
          ClassUtils.getAllInterfacesAsSet(bean).stream()
              .flatMap(type -> Stream.of(type.getMethods()))
              .anyMatch(
                  each ->
                      AopUtils.getMostSpecificMethod(each, method.getDeclaringClass())
                          .equals(method));
      return declared
          ? null
          : "the bean has a JDK proxy, and none of its interfaces has the method";
    }
    Class<?> type = ClassUtils.getUserClass(bean);
    if (Modifier.isFinal(type.getModifiers()) || type.isSealed()) {
      return "a proxy cannot extend a final class";
    }
    return Modifier.isFinal(modifiers) ? "a proxy cannot override a final method" : null;
  }
}
