package dev.weir.internal.agent.method;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.http.RequestScopes;
import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.types.Hierarchy;
import dev.weir.internal.agent.types.Hierarchy.Declaration;
import dev.weir.internal.agent.types.IgnoredTypes;
import dev.weir.internal.agent.types.Outline;
import dev.weir.internal.agent.types.OutlineReader;
import dev.weir.internal.agent.weave.Pointcut;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.runtime.WeirRuntime;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses the methods that a rule names, or that have or inherit a {@code @RateLimit}. */
public final class LimitedMethods implements Pointcut {
  private static final ClassFile.Constant ANNOTATION =
      new ClassFile.Constant(OutlineReader.RATE_LIMIT);

  private final Hierarchy hierarchy = new Hierarchy();
  private final Map<LimitedMethod, MethodAdvice> guards = new ConcurrentHashMap<>();
  private final List<NamedMethods> patterns;
  private final WeirRuntime runtime;
  private final RequestScopes scopes;

  /** Makes a pointcut whose advice counts in the throttle. */
  public LimitedMethods(WeirRuntime runtime, RequestScopes scopes) {
    this.patterns = NamedMethods.of(runtime.configuration().rules());
    this.runtime = runtime;
    this.scopes = scopes;
  }

  /** Whether any rule names methods. */
  public boolean hasPatterns() {
    return !patterns.isEmpty();
  }

  /** Warns, once for each, of the patterns that have matched nothing so far. */
  public void reportUnmatched() {
    patterns.forEach(NamedMethods::checkFound);
  }

  @Override
  public List<Target> select(ClassFile type) {
    if (IgnoredTypes.isWeir(type.name())) {
      return List.of();
    }
    List<NamedMethods> named = new ArrayList<>(0);
    boolean intoLibraries = false;
    for (NamedMethods pattern : patterns) {
      if (pattern.mayMatch(type)) {
        named.add(pattern);
        intoLibraries |= pattern.isInLibrary();
      }
    }
    boolean annotated = type.mentions(ANNOTATION);
    if ((named.isEmpty() && !annotated && !IgnoredTypes.mayExtendApplication(type))
        || IgnoredTypes.isProxy(type)) {
      return List.of();
    }
    List<Outline> ancestors =
        hierarchy.ancestors(
            type, intoLibraries ? name -> true : name -> !IgnoredTypes.isLibrary(name));
    named.removeIf(pattern -> !pattern.namesAnyOf(type, ancestors));
    if (named.isEmpty() && !annotated && ancestors.stream().noneMatch(Outline::isAnnotated)) {
      return List.of();
    }
    warnOfBorrowed(type, ancestors, named);
    return targets(type.outline(), ancestors, named);
  }

  private List<Target> targets(Outline type, List<Outline> ancestors, List<NamedMethods> named) {
    named.forEach(pattern -> pattern.check(type));
    List<Target> targets = new ArrayList<>();
    for (Outline.Member method : type.methods()) {
      LimitedMethod limited = limits(Hierarchy.declarations(type, method, ancestors), named);
      if (!limited.limits().isEmpty() && canLimit(method, limited.title())) {
        MethodAdvice guard =
            guards.computeIfAbsent(
                limited, key -> new MethodAdvice(runtime.methodGuard(key), scopes));
        targets.add(new Target(method.name(), method.descriptor(), guard));
      }
    }
    return targets;
  }

  /**
   * An override to carry the limit would change what reflection and serialization see of the class,
   * so none is added.
   */
  private void warnOfBorrowed(ClassFile type, List<Outline> ancestors, List<NamedMethods> named) {
    for (Outline ancestor : ancestors) {
      for (Outline.Member method : ancestor.methods()) {
        Declaration promised = new Declaration(ancestor, method);
        LimitedMethod limited = limits(List.of(promised), named);
        if (!limited.limits().isEmpty()) {
          hierarchy
              .lender(type, promised)
              .ifPresent(
                  lender ->
                      LOG.warn(
                          "Weir does not apply the limit of {} to {}, which inherits the method"
                              + " from {}. Override the method, or limit {}#{}",
                          limited.title(),
                          type.outline().name(),
                          lender.name(),
                          lender.name(),
                          method.name()));
        }
      }
    }
  }

  private static LimitedMethod limits(List<Declaration> declarations, List<NamedMethods> named) {
    return AnnotatedMethods.limits(
        declarations,
        named.stream()
            .filter(each -> each.matches(declarations))
            .map(NamedMethods::limit)
            .toList());
  }

  private static boolean canLimit(Outline.Member method, String title) {
    if (Modifier.isAbstract(method.access())) {
      return false;
    }
    if (Modifier.isNative(method.access())) {
      LOG.warn("Weir does not limit {}: it is native. Limit a method that calls it", title);
      return false;
    }
    if (method.descriptor().endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")) {
      LOG.warn(
          "Weir does not limit {}: a suspend function is entered again each time it resumes."
              + " Limit a plain function that it calls",
          title);
      return false;
    }
    return true;
  }
}
