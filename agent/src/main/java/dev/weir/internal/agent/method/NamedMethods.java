package dev.weir.internal.agent.method;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.types.Hierarchy.Declaration;
import dev.weir.internal.agent.types.IgnoredTypes;
import dev.weir.internal.agent.types.Outline;
import dev.weir.internal.rules.MethodPattern;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.support.LogThrottle;
import dev.weir.internal.support.Spelling;
import java.lang.reflect.Modifier;
import java.util.List;

/** One pattern from a rule's {@code methods}, and whether it has found anything. */
final class NamedMethods {
  private final LogThrottle warning = LogThrottle.once();
  private final String limit;
  private final MethodPattern pattern;
  private final ClassFile.Constant name;
  private final boolean exactName;
  private final boolean inLibrary;
  private volatile boolean found;

  private NamedMethods(String limit, MethodPattern pattern) {
    this.limit = limit;
    this.pattern = pattern;
    this.name = new ClassFile.Constant(pattern.name().pattern());
    this.exactName = !pattern.name().pattern().contains("*");
    this.inLibrary = IgnoredTypes.isLibrary(pattern.type().pattern().replace('.', '/'));
  }

  static List<NamedMethods> of(Rules rules) {
    return rules.all().stream()
        .flatMap(
            rule ->
                rule.scope().methods().stream().map(each -> new NamedMethods(rule.name(), each)))
        .toList();
  }

  String limit() {
    return limit;
  }

  /** A quick look, which spares most classes the reading of their supertypes. */
  boolean mayMatch(ClassFile type) {
    return pattern.matchesType(type.name().replace('/', '.'))
        || (inLibrary
            ? !exactName || type.mentions(name)
            : IgnoredTypes.mayExtendApplication(type));
  }

  /** Whether it names the class or one of its supertypes. */
  boolean namesAnyOf(ClassFile type, List<Outline> ancestors) {
    return pattern.matchesType(type.name().replace('/', '.'))
        || ancestors.stream().anyMatch(ancestor -> pattern.matchesType(ancestor.name()));
  }

  /** Whether a library's types must be read to find what it names. */
  boolean isInLibrary() {
    return inLibrary;
  }

  /** Whether it names a method, which comes first, or one that the method overrides. */
  boolean matches(List<Declaration> declarations) {
    boolean matches =
        declarations.stream()
            .anyMatch(each -> pattern.matchesType(each.type().name()) && matches(each.method()));
    if (matches && !Modifier.isAbstract(declarations.get(0).method().access())) {
      found = true;
    }
    return matches;
  }

  /** Warns if this is the very class that it names, and the method is not there. */
  void check(Outline type) {
    if (!pattern.type().pattern().contains("*")
        && pattern.matchesType(type.name())
        && type.methods().stream().noneMatch(this::matches)
        && warning.due()) {
      LOG.warn(
          "Weir limit \"{}\" names {}, which matches no method: {}", limit, pattern, why(type));
    }
  }

  /** Warns if no class so far had a method to limit. */
  void checkFound() {
    if (!found && warning.due()) {
      LOG.warn(
          "Weir limit \"{}\" names {}, which matches no method of a class loaded so far",
          limit,
          pattern);
    }
  }

  private boolean matches(Outline.Member method) {
    return (exactName || method.isOperation())
        && pattern.matchesMethod(method.name(), method.parameters());
  }

  private String why(Outline type) {
    List<String> names = type.methods().stream().map(Outline.Member::name).distinct().toList();
    String written = pattern.name().pattern();
    if (names.contains(written)) {
      return "no overload has those parameters";
    }
    return Spelling.unknown("method", written, names)
        + " (for an inherited method, name the class that declares it)";
  }
}
