package dev.weir.internal.agent.http;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.types.ClassFile.Signature;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.agent.weave.Bridge;
import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.agent.weave.Pointcut;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a refusal only to those of Spring MVC's exception handlers that were written for it. If
 * there is none, it leaves the servlet and becomes a 429.
 */
public final class SpringHandlers implements Pointcut {
  private static final String RESOLVE = "resolveException";

  /** A method that a reference names may take more than the interface passes. */
  private static final List<ClassFile.Constant> RESOLVER_ENDINGS =
      Stream.of("Exception", "Throwable")
          .map(
              thrown ->
                  new ClassFile.Constant(
                      "Response;Ljava/lang/Object;Ljava/lang/"
                          + thrown
                          + ";)Lorg/springframework/web/servlet/ModelAndView;"))
          .toList();

  private static final String LOOKUP =
      "org/springframework/web/method/annotation/ExceptionHandlerMethodResolver";

  /** Which of them is called depends on the version of Spring. */
  private static final Set<String> LOOKUPS =
      Set.of("resolveMethod", "resolveMethodByThrowable", "resolveExceptionMapping");

  /** The resolvers that only pass an exception on to other handlers. */
  private static final Set<String> DELEGATING =
      Set.of("HandlerExceptionResolverComposite", "ExceptionHandlerExceptionResolver");

  private final Advice resolver = new Resolver();
  private final Advice lambdaBody = new LambdaBody(resolver);
  private final Advice lookup = new Lookup();

  @Override
  public List<Target> select(ClassFile type) {
    List<Target> targets = new ArrayList<>(0);
    for (ClassFile.Constant ending : RESOLVER_ENDINGS) {
      for (String descriptor : type.constantsEndingIn(ending)) {
        for (Signature method : type.implementedMethods()) {
          if (method.descriptor().equals(descriptor)) {
            Advice advice = method.name().equals(RESOLVE) ? resolver : lambdaBody;
            targets.add(new Target(method.name(), descriptor, advice));
          }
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

  /** Around {@code HandlerExceptionResolver.resolveException}. */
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

  /**
   * Around any other method of a resolver's shape. The JVM shows an agent no class for a lambda or
   * a method reference, so only the stack tells whether this call stands for {@code
   * resolveException}.
   */
  private static final class LambdaBody extends Steering {
    private static final StackWalker STACK =
        StackWalker.getInstance(
            Set.of(
                StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

    private final Advice resolver;

    LambdaBody(Advice resolver) {
      this.resolver = resolver;
    }

    @Override
    public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
      return Refusals.within(arguments[arguments.length - 1]) != null && isCalledAsResolver()
          ? resolver.enter(self, arguments)
          : null;
    }

    private static boolean isCalledAsResolver() {
      return STACK
          .walk(
              frames ->
                  frames
                      .dropWhile(frame -> frame.getDeclaringClass() != Bridge.class)
                      .skip(2) // the bridge and the advised method
                      .filter(frame -> !frame.getClassName().startsWith("java.lang.invoke."))
                      .findFirst())
          .filter(caller -> caller.getDeclaringClass().isHidden())
          .filter(caller -> caller.getMethodName().equals(RESOLVE))
          .isPresent();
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
