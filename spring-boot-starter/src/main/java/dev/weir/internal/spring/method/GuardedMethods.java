package dev.weir.internal.spring.method;

import dev.weir.Weir;
import dev.weir.adapter.Coverage;
import dev.weir.internal.spring.config.InvalidLimitsException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.MethodClassKey;
import org.springframework.util.ClassUtils;

/** Finds each method's limits, once. */
public final class GuardedMethods {
  private final Map<MethodClassKey, GuardedMethod> known = new ConcurrentHashMap<>();
  private final Supplier<Weir> weir;
  private final UnaryOperator<String> placeholders;

  GuardedMethods(Supplier<Weir> weir, UnaryOperator<String> placeholders) {
    this.weir = weir;
    this.placeholders = placeholders;
  }

  /**
   * What a call of the method meets on an object of a class; null if it has no limits. Keep the
   * answer, rather than ask for each call.
   *
   * @throws InvalidLimitsException if an annotation has a mistake
   */
  public @Nullable GuardedMethod find(Method method, Class<?> objectClass) {
    Class<?> type = ClassUtils.getUserClass(objectClass);
    if (!method.getDeclaringClass().isAssignableFrom(type)) {
      return null;
    }
    try {
      return weir.get()
          .methodGuard(method, type, placeholders)
          .map(guard -> new GuardedMethod(AopUtils.getMostSpecificMethod(method, type), guard))
          .map(
              found ->
                  known.computeIfAbsent(new MethodClassKey(found.method(), type), key -> found))
          .orElse(null);
    } catch (IllegalArgumentException mistake) {
      throw new InvalidLimitsException(String.valueOf(mistake.getMessage()));
    }
  }

  Coverage coverage() {
    return weir.get().coverage();
  }

  String resolve(String text) {
    return placeholders.apply(text);
  }
}
