package dev.weir.internal.agent.method;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.agent.http.Visits;
import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.types.Hierarchy;
import dev.weir.internal.agent.types.Hierarchy.Declaration;
import dev.weir.internal.agent.types.Origins;
import dev.weir.internal.agent.types.Outline;
import dev.weir.internal.agent.types.OutlineReader;
import dev.weir.internal.agent.weave.Pointcut;
import dev.weir.internal.runtime.Throttle;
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
  private final Map<LimitedMethod, MethodGuard> guards = new ConcurrentHashMap<>();
  private final Calls calls = new Calls();
  private final List<NamedMethods> patterns;
  private final Throttle throttle;
  private final Visits visits;

  /** Makes a pointcut whose advice counts in the throttle. */
  public LimitedMethods(Throttle throttle, Visits visits) {
    this.patterns = NamedMethods.of(throttle.configuration().rules());
    this.throttle = throttle;
    this.visits = visits;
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
    if (Origins.isWeir(type.name())) {
      return List.of();
    }
    List<NamedMethods> named = new ArrayList<>(0);
    for (NamedMethods pattern : patterns) {
      if (pattern.mayMatch(type)) {
        named.add(pattern);
      }
    }
    boolean likely = !named.isEmpty() || type.mentions(ANNOTATION);
    if ((!likely && Origins.isLibrary(type.name())) || Origins.isProxy(type)) {
      return List.of();
    }
    boolean intoLibraries = named.stream().anyMatch(NamedMethods::isInLibrary);
    List<Outline> ancestors =
        hierarchy.ancestors(type, name -> intoLibraries || !Origins.isLibrary(name));
    return likely || ancestors.stream().anyMatch(Outline::isAnnotated)
        ? targets(type.outline(), ancestors, named)
        : List.of();
  }

  private List<Target> targets(Outline type, List<Outline> ancestors, List<NamedMethods> named) {
    named.forEach(pattern -> pattern.check(type));
    List<Target> targets = new ArrayList<>();
    for (Outline.Member method : type.methods()) {
      List<Declaration> declarations = Hierarchy.declarations(type, method, ancestors);
      List<String> rules =
          named.stream()
              .filter(each -> each.matches(declarations))
              .map(NamedMethods::limit)
              .toList();
      LimitedMethod limited = LimitedMethod.of(declarations, rules);
      if (!limited.limits().isEmpty() && canLimit(method, limited.title())) {
        MethodGuard guard =
            guards.computeIfAbsent(limited, key -> new MethodGuard(key, throttle, visits, calls));
        targets.add(new Target(method.name(), method.descriptor(), guard));
      }
    }
    return targets;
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
