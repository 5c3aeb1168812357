package dev.weir.internal.agent.method;

import dev.weir.internal.agent.http.Visits;
import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.types.Hierarchy;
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

/** Chooses the methods that have a {@code @RateLimit}, their own or inherited. */
public final class LimitedMethods implements Pointcut {
  private static final ClassFile.Constant ANNOTATION =
      new ClassFile.Constant(OutlineReader.RATE_LIMIT);

  private final Hierarchy hierarchy = new Hierarchy();
  private final Map<LimitedMethod, MethodGuard> guards = new ConcurrentHashMap<>();
  private final Calls calls = new Calls();
  private final Throttle throttle;
  private final Visits visits;

  /** Makes a pointcut whose advice counts in the throttle. */
  public LimitedMethods(Throttle throttle, Visits visits) {
    this.throttle = throttle;
    this.visits = visits;
  }

  @Override
  public List<Target> select(ClassFile type) {
    if (Origins.isWeir(type.name())) {
      return List.of();
    }
    boolean annotated = type.mentions(ANNOTATION);
    if ((!annotated && Origins.isLibrary(type.name())) || Origins.isProxy(type)) {
      return List.of();
    }
    List<Outline> ancestors = hierarchy.ancestors(type, name -> !Origins.isLibrary(name));
    if (!annotated && ancestors.stream().noneMatch(Outline::isAnnotated)) {
      return List.of();
    }
    List<Target> targets = new ArrayList<>();
    for (Outline.Member method : type.outline().methods()) {
      LimitedMethod limited =
          LimitedMethod.of(Hierarchy.declarations(type.outline(), method, ancestors));
      if (!limited.limits().isEmpty() && !Modifier.isAbstract(method.access())) {
        targets.add(new Target(method.name(), method.descriptor(), guard(limited)));
      }
    }
    return targets;
  }

  private MethodGuard guard(LimitedMethod method) {
    return guards.computeIfAbsent(method, key -> new MethodGuard(key, throttle, visits, calls));
  }
}
