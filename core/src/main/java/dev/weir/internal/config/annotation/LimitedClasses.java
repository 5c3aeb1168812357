package dev.weir.internal.config.annotation;

import dev.weir.internal.rules.MethodPattern;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A quick look at a loaded class, so that an adapter can ask about every method that it has. */
final class LimitedClasses {
  private static final ClassValue<Boolean> ANNOTATED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return !type.getName().startsWith("java.")
              && (supertypes(type).anyMatch(this::get) || isAnnotated(type));
        }
      };

  private LimitedClasses() {}

  /** False if neither the class nor a supertype is annotated, or named by a rule. */
  static boolean mayInclude(Class<?> type, Rules rules) {
    for (Rule rule : rules.all()) {
      for (MethodPattern pattern : rule.scope().methods()) {
        if (isNamed(type, pattern)) {
          return true;
        }
      }
    }
    return ANNOTATED.get(type);
  }

  private static boolean isNamed(Class<?> type, MethodPattern pattern) {
    return pattern.matchesType(type.getName())
        || supertypes(type).anyMatch(supertype -> isNamed(supertype, pattern));
  }

  private static boolean isAnnotated(Class<?> type) {
    List<AnnotatedElement> queue = new ArrayList<>(List.of(type.getDeclaredMethods()));
    queue.add(type);
    Set<Class<?>> seen = new HashSet<>();
    for (int i = 0; i < queue.size(); i++) {
      for (Annotation annotation : ReflectedTypes.declaredAnnotations(queue.get(i)).toList()) {
        Class<?> kind = annotation.annotationType();
        if (kind.getName().equals(AnnotationInfo.RATE_LIMIT)) {
          return true;
        }
        if (!kind.getName().startsWith("java.") && seen.add(kind)) {
          queue.add(kind);
        }
      }
    }
    return false;
  }

  private static Stream<Class<?>> supertypes(Class<?> type) {
    return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
  }
}
