package dev.weir.internal.spring.method;

import dev.weir.internal.spring.config.InvalidLimitsException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/** Checks that a controller has the variables that its limits read from the path. */
final class PathVariables {
  private static final String SOURCE = "path:";

  /** By name, since an application need not have Spring's web support. */
  private static final String WEB = "org.springframework.web.bind.annotation.";

  private PathVariables() {}

  static void check(GuardedMethod guarded, Class<?> type, UnaryOperator<String> placeholders) {
    MergedAnnotation<?> mapping = find(guarded.method(), WEB + "RequestMapping");
    if (!mapping.isPresent()
        || !find(type, "org.springframework.stereotype.Controller").isPresent()) {
      return;
    }
    for (String source : guarded.guard().sources()) {
      String name = source.substring(source.indexOf(':') + 1);
      if (source.startsWith(SOURCE)
          && !eachHas(mapping, name, placeholders)
          && !eachHas(find(type, WEB + "RequestMapping"), name, placeholders)
          && Stream.of(guarded.method().getParameters()).noneMatch(each -> binds(each, name))) {
        throw new InvalidLimitsException(
            "@RateLimit on %s: %s needs {%s} in each of the method's paths"
                .formatted(guarded, source, name));
      }
    }
  }

  private static boolean eachHas(
      MergedAnnotation<?> mapping, String name, UnaryOperator<String> placeholders) {
    Pattern variable = Pattern.compile("\\{\\*?" + Pattern.quote(name) + "[:}]");
    List<String> paths = mapping.isPresent() ? List.of(mapping.getStringArray("path")) : List.of();
    return !paths.isEmpty()
        && paths.stream().map(placeholders).allMatch(path -> variable.matcher(path).find());
  }

  /** The variable may stand in a prefix that the application gives all its controllers. */
  private static boolean binds(Parameter parameter, String name) {
    MergedAnnotation<?> variable = find(parameter, WEB + "PathVariable");
    return variable.isPresent()
        && List.of(variable.getString("name"), parameter.getName()).contains(name);
  }

  private static MergedAnnotation<?> find(AnnotatedElement element, String annotation) {
    return MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY).get(annotation);
  }
}
