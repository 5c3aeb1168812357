package dev.weir.internal.agent.http;

import dev.weir.adapter.Call;
import dev.weir.adapter.Refusal;
import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.agent.weave.Pointcut;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives Jersey an {@code ExceptionMapper} for refusals, unless the application has written one.
 * Jersey answers every exception itself, so none would leave the servlet.
 */
public final class JerseyMappers implements Pointcut {
  private static final String FACTORY = "org/glassfish/jersey/internal/ExceptionMapperFactory";

  private final List<Target> targets;
  private final RequestScopes scopes;

  /** Makes the pointcut. */
  public JerseyMappers(RequestScopes scopes) {
    this.scopes = scopes;
    this.targets = List.of(target("jakarta"), target("javax"));
  }

  @Override
  public List<Target> select(ClassFile type) {
    return type.name().equals(FACTORY) ? targets : List.of();
  }

  private Target target(String namespace) {
    return new Target(
        "findMapping",
        "(Ljava/lang/Throwable;)L" + namespace + "/ws/rs/ext/ExceptionMapper;",
        new Search(namespace + ".ws.rs.ext.ExceptionMapper"));
  }

  private final class Search implements Advice {
    private final String mapperInterface;

    Search(String mapperInterface) {
      this.mapperInterface = mapperInterface;
    }

    @Override
    public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
      Throwable refusal = Refusals.within(arguments[0]);
      if (refusal == null) {
        return null;
      }
      arguments[0] = refusal;
      return new Exit() {
        @Override
        public Object returned(@Nullable Object found) {
          Object own = found != null && Refusals.areKnownTo(found) ? found : null;
          return proxy(self.getClass().getClassLoader(), new Mapper(refusal, own));
        }
      };
    }

    @Override
    public boolean steers() {
      return true;
    }

    @Override
    public String toString() {
      return "refusals in Jersey";
    }

    private Object proxy(ClassLoader jersey, Mapper mapper) {
      try {
        Class<?>[] interfaces = {Class.forName(mapperInterface, false, jersey)};
        return Proxy.newProxyInstance(jersey, interfaces, mapper);
      } catch (ClassNotFoundException e) {
        throw new LinkageError("Jersey cannot see its own API", e);
      }
    }
  }

  /** Maps the refusal itself, though Jersey passes the exception that wraps it. */
  private final class Mapper implements InvocationHandler {
    private final Throwable refusal;
    private final @Nullable Object applications;

    Mapper(Throwable refusal, @Nullable Object applications) {
      this.refusal = refusal;
      this.applications = applications;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      try {
        if (method.getDeclaringClass() == Object.class) {
          return method.invoke(this, arguments);
        }
        return applications == null
            ? answer(method.getReturnType())
            : method.invoke(applications, refusal);
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
    }

    private Object answer(Class<?> responseClass) throws ReflectiveOperationException {
      RequestScope scope = scopes.current();
      Call request = scope == null ? new Call() {} : scope.request();
      return toJaxRs(Objects.requireNonNull(scopes.guard.refusal(request, refusal)), responseClass);
    }
  }

  /** Takes the application's {@code ws.rs.core.Response} class, and gives an instance of it. */
  private static Object toJaxRs(Refusal answer, Class<?> responseClass)
      throws ReflectiveOperationException {
    Method start = responseClass.getMethod("status", int.class);
    Class<?> builderClass = start.getReturnType();
    Object builder = start.invoke(null, answer.status());
    Method header = builderClass.getMethod("header", String.class, Object.class);
    for (Map.Entry<String, String> entry : answer.headers().entrySet()) {
      header.invoke(builder, entry.getKey(), entry.getValue());
    }
    builderClass.getMethod("entity", Object.class).invoke(builder, (Object) answer.body());
    return builderClass.getMethod("build").invoke(builder);
  }
}
