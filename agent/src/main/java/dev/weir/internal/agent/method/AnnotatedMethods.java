package dev.weir.internal.agent.method;

import dev.weir.annotation.RateLimit;
import dev.weir.internal.agent.types.Hierarchy.Declaration;
import dev.weir.internal.agent.types.Outline;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.config.annotation.LimitedMethod.Declared;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the limits of a method in its class file and those of its supertypes. */
final class AnnotatedMethods {
  private static final Pattern PACKAGE = Pattern.compile("[^(,]*\\.");

  /** To write an attribute's default is to leave it out. */
  private static final Map<String, String> DEFAULTS =
      Stream.of(RateLimit.class.getDeclaredMethods())
          .collect(
              Collectors.toMap(
                  Method::getName, attribute -> String.valueOf(attribute.getDefaultValue())));

  private AnnotatedMethods() {}

  /**
   * Takes the annotations of the nearest declaration that has any, on itself or on its class.
   *
   * @param rules the limits in the file that name the method
   */
  static LimitedMethod limits(List<Declaration> declarations, List<String> rules) {
    Declaration own = declarations.get(0);
    List<Declared> limits = new ArrayList<>();
    for (int i = 0; i < declarations.size() && limits.isEmpty(); i++) {
      Declaration declaration = declarations.get(i);
      for (Map<String, String> attributes : annotations(declaration)) {
        limits.add(declared(title(declaration), limits.size(), attributes));
      }
    }
    for (String rule : rules) {
      if (limits.stream().noneMatch(limit -> limit.name().equals(rule))) {
        limits.add(new Declared(rule, title(own), Optional.empty()));
      }
    }
    return new LimitedMethod(limits.isEmpty() ? "" : title(own), own.method().name(), limits);
  }

  private static List<Map<String, String>> annotations(Declaration declaration) {
    Outline.Member method = declaration.method();
    return method.annotations().isEmpty() && method.isOperation()
        ? declaration.type().annotations()
        : method.annotations();
  }

  private static Declared declared(String title, int index, Map<String, String> attributes) {
    String name = attributes.getOrDefault("name", "");
    if (name.isBlank()) {
      name = index == 0 ? title : title + "#" + (index + 1);
    }
    Map<String, String> set = new HashMap<>(attributes);
    set.entrySet().removeAll(DEFAULTS.entrySet());
    return new Declared(name, "@RateLimit on " + title, Optional.of(set));
  }

  /** Leaves out the parameters' packages, unless only they tell two overloads apart. */
  private static String title(Declaration declaration) {
    Outline.Member method = declaration.method();
    String brief = brief(method);
    boolean ambiguous =
        declaration.type().methods().stream()
            .filter(other -> other.name().equals(method.name()) && !other.equals(method))
            .anyMatch(other -> brief(other).equals(brief));
    return declaration.type().name() + "#" + (ambiguous ? signature(method) : brief);
  }

  private static String brief(Outline.Member method) {
    return PACKAGE.matcher(signature(method)).replaceAll("");
  }

  private static String signature(Outline.Member method) {
    return method.name() + "(" + String.join(",", method.parameters()) + ")";
  }
}
