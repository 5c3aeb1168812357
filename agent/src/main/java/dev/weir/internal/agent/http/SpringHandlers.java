package dev.weir.internal.agent.http;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.types.ClassFile.Signature;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.agent.weave.Pointcut;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows a refusal only to those of Spring MVC's exception handlers that were written for it. If
 * there is none, it leaves the servlet and becomes a 429.
 */
public final class SpringHandlers implements Pointcut {
  private static final String RESOLVE = "resolveException";
  private static final ClassFile.Constant RESOLVER_ENDING =
      new ClassFile.Constant(
          "HttpServletResponse;Ljava/lang/Object;Ljava/lang/Exception;)"
              + "Lorg/springframework/web/servlet/ModelAndView;");
  private static final String LOOKUP =
      "org/springframework/web/method/annotation/ExceptionHandlerMethodResolver";

  /** Which of them is called depends on the version of Spring. */
  private static final Set<String> LOOKUPS =
      Set.of("resolveMethod", "resolveMethodByThrowable", "resolveExceptionMapping");

  /** The resolvers that only pass an exception on to other handlers. */
  private static final Set<String> DELEGATING =
      Set.of("HandlerExceptionResolverComposite", "ExceptionHandlerExceptionResolver");

  private final Advice resolver = new Resolver();
  private final Advice lookup = new Lookup();

  @Override
  public List<Target> select(ClassFile type) {
    List<Target> targets = new ArrayList<>(0);
    List<String> descriptors = type.constantsEndingIn(RESOLVER_ENDING);
    if (!descriptors.isEmpty()) {
      descriptors.forEach(descriptor -> targets.add(new Target(RESOLVE, descriptor, resolver)));
      boolean hasLambda = type.lambdas().stream().anyMatch(each -> each.name().equals(RESOLVE));
      for (Signature body : type.lambdaBodies()) {
        if (hasLambda && !body.name().equals(RESOLVE) && descriptors.contains(body.descriptor())) {
          targets.add(new Target(body.name(), body.descriptor(), resolver));
        }
      }
    }
    if (type.name().equals(LOOKUP)) {
      for (Signature method : type.implementedMethods()) {
        if (LOOKUPS.contains(method.name())) {
          targets.add(new Target(method.name(), method.descriptor(), lookup));
        }
      }
    }
    return targets;
  }

  private abstract static class Steering implements Advice {
    @Override
    public final boolean steers() {
      return true;
    }

    @Override
    public final String toString() {
      return "refusals in Spring MVC";
    }
  }

  /** Around {@code HandlerExceptionResolver.resolveException}, or a lambda that stands for it. */
  private static final class Resolver extends Steering {
    @Override
    public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
      int last = arguments.length - 1;
      Throwable refusal = Refusals.within(arguments[last]);
      if (refusal == null) {
        return null;
      }
      arguments[last] = refusal;
      return isDelegating(self.getClass()) || Refusals.areKnownTo(self) ? null : SKIP;
    }

    private static boolean isDelegating(@Nullable Class<?> type) {
      return type != null
          && (DELEGATING.contains(type.getSimpleName()) || isDelegating(type.getSuperclass()));
    }
  }

  /** Around the search of one controller or advice for an {@code @ExceptionHandler}. */
  private static final class Lookup extends Steering {
    private final Exit hideCatchAll =
        new Exit() {
          @Override
          public @Nullable Object returned(@Nullable Object found) {
            return found != null && namesRefusal(handler(found)) ? found : null;
          }
        };

    @Override
    public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
      return Refusals.within(arguments[0]) == null ? null : hideCatchAll;
    }

    private static boolean namesRefusal(Method handler) {
      return (Arrays.toString(handler.getParameterTypes())
              + Arrays.toString(handler.getAnnotations()))
          .contains(Refusals.NAME);
    }

    private static Method handler(Object found) {
      try {
        return found instanceof Method method
            ? method
            : (Method) found.getClass().getMethod("getHandlerMethod").invoke(found);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("an unknown version of Spring", e);
      }
    }
  }
}
