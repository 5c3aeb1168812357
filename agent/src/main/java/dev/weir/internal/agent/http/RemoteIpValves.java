package dev.weir.internal.agent.http;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.agent.weave.Pointcut;
import dev.weir.internal.rules.request.TomcatArrivals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a request's forwarded header before Tomcat's {@code RemoteIpValve} rewrites it. */
public final class RemoteIpValves implements Pointcut, Advice {
  private static final String VALVE = "org/apache/catalina/valves/RemoteIpValve";
  private static final String INVOKE =
      "(Lorg/apache/catalina/connector/Request;Lorg/apache/catalina/connector/Response;)V";

  @Override
  public List<Target> select(ClassFile type) {
    return type.name().equals(VALVE) ? List.of(new Target("invoke", INVOKE, this)) : List.of();
  }

  @Override
  public @Nullable Object enter(Object valve, @Nullable Object[] arguments) {
    Object request = arguments[0];
    if (request != null) {
      TomcatArrivals.keepHeader(valve, request);
    }
    return null;
  }

  @Override
  public String toString() {
    return "the forwarded header";
  }
}
