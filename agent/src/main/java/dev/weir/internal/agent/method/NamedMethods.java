package dev.weir.internal.agent.method;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.types.IgnoredTypes;
import dev.weir.internal.config.annotation.Declaration;
import dev.weir.internal.config.annotation.MethodInfo;
import dev.weir.internal.config.annotation.TypeInfo;
import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.rules.MethodPattern;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.support.Spelling;
import java.util.List;

/** One pattern from a rule's {@code methods}, and whether it has found anything. */
final class NamedMethods {
  private final UnappliedLimits unapplied;
  private final String subject;
  private final MethodPattern pattern;
  private final String typeName;
  private final ClassFile.Constant name;
  private final boolean exactName;
  private final boolean inLibrary;
  private volatile boolean found;
  private volatile boolean explained;

  private NamedMethods(String limit, MethodPattern pattern, UnappliedLimits unapplied) {
    this.unapplied = unapplied;
    this.subject = "limit \"" + limit + "\" on " + pattern;
    this.pattern = pattern;
    this.typeName = pattern.type().pattern().replace('.', '/');
    this.name = new ClassFile.Constant(pattern.name().pattern());
    this.exactName = !pattern.name().pattern().contains("*");
    this.inLibrary = IgnoredTypes.isLibrary(typeName);
    if (isInJdk()) {
      LOG.warn(
          "Weir limit \"{}\" names {}, which is in the JDK. It applies to the application's classes"
              + " that implement or override the method, and not to the JDK's own",
          limit,
          pattern);
    }
  }

  static List<NamedMethods> of(Rules rules, UnappliedLimits unapplied) {
    return rules.all().stream()
        .flatMap(
            rule ->
                rule.scope().methods().stream()
                    .map(each -> new NamedMethods(rule.name(), each, unapplied)))
        .toList();
  }

  /** A quick look at a library's class, which spares most the reading of their supertypes. */
  boolean mayMatchInLibrary(ClassFile type) {
    return namesType(type.name()) || (inLibrary && (!exactName || type.mentions(name)));
  }

  /** Whether it names the type of this internal name. */
  boolean namesType(String internalName) {
    return pattern.matchesType(internalName.replace('/', '.'));
  }

  /** Whether it names a type that the JDK has, or may have. */
  boolean isInJdk() {
    return IgnoredTypes.isJdk(typeName)
        || ClassLoader.getPlatformClassLoader().getResource(typeName + ".class") != null;
  }

  /** Notes a method with a body, which comes first, and those that it overrides. */
  void note(List<Declaration> declarations) {
    if (!found && declarations.stream().anyMatch(each -> each.isNamedBy(pattern))) {
      found = true;
      unapplied.clear(subject);
    }
  }

  /** Warns if this is the very class that it names, and the method is not there. */
  void check(TypeInfo type) {
    if (!pattern.type().pattern().contains("*")
        && pattern.matchesType(type.name())
        && type.methods().stream().noneMatch(it -> new Declaration(type, it).isNamedBy(pattern))) {
      explained = true;
      unapplied.report(subject, "it matches no method: " + why(type));
    }
  }

  /** Warns if no class so far had a method to limit. */
  void checkFound() {
    if (!found && !explained) {
      unapplied.report(subject, "it matches no method of a class loaded so far");
    }
  }

  private String why(TypeInfo type) {
    List<String> names =
        type.methods().stream()
            .filter(method -> !method.isSynthetic())
            .map(MethodInfo::name)
            .distinct()
            .toList();
    String written = pattern.name().pattern();
    if (names.contains(written)) {
      return "no overload has those parameters";
    }
    return Spelling.unknown("method", written, names)
        + " (for an inherited method, name the class that declares it)";
  }
}
