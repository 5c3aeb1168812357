package dev.weir.internal.spring.method;

import dev.weir.annotation.RateLimit;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;

/**
 * Finds the annotated classes in the application's packages that are no beans, and get no proxy.
 */
final class ClassesWithoutBeans {
  private ClassesWithoutBeans() {}

  /** While the context starts, it still has the class files that its component scan has read. */
  static List<Class<?>> find(ApplicationContext context) {
    if (!AutoConfigurationPackages.has(context)) {
      return List.of();
    }
    ClassPathScanningCandidateComponentProvider scanner =
        new ClassPathScanningCandidateComponentProvider(false, context.getEnvironment());
    scanner.setResourceLoader(context);
    scanner.addIncludeFilter(
        (file, files) -> isLimitedAndNoComponent(file.getAnnotationMetadata()));
    return AutoConfigurationPackages.get(context).stream()
        .flatMap(name -> scanner.findCandidateComponents(name).stream())
        .<Class<?>>map(
            found ->
                ClassUtils.resolveClassName(
                    "" + found.getBeanClassName(), context.getClassLoader()))
        .filter(type -> context.getBeanNamesForType(type, true, false).length == 0)
        .toList();
  }

  /** A component that is no bean has been left out on purpose, by a condition or a test. */
  private static boolean isLimitedAndNoComponent(AnnotationMetadata type) {
    return !type.isAnnotated(Component.class.getName())
        && Stream.of(RateLimit.class, RateLimit.List.class)
            .map(Class::getName)
            .anyMatch(name -> type.isAnnotated(name) || type.hasAnnotatedMethods(name));
  }
}
