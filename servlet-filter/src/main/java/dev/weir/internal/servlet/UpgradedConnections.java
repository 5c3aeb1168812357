package dev.weir.internal.servlet;

import static dev.weir.internal.servlet.ContainerCalls.call;
import static dev.weir.internal.servlet.ContainerCalls.field;

import java.lang.reflect.Method;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the connection of a request that has switched protocols. The servlet API tells only the
 * upgrade's own handler of its end, so the container's socket is asked, and nothing is wrapped.
 */
public final class UpgradedConnections {
  private UpgradedConnections() {}

  /**
   * Gives what tells whether the connection has closed, or null if this container is not known.
   *
   * @param request the container's own
   */
  public static @Nullable BooleanSupplier closed(Object request) {
    String type = request.getClass().getName();
    try {
      if (type.startsWith("org.apache.catalina.")) {
        Object processor = field(call(field(request, "request"), "getCoyoteRequest"), "hook");
        return asking(field(processor, "socketWrapper"), "isClosed", true);
      }
      if (type.startsWith("org.eclipse.jetty.")) {
        Object about = call(call(request, "getRequest"), "getConnectionMetaData");
        return asking(call(call(about, "getConnection"), "getEndPoint"), "isOpen", false);
      }
      return type.startsWith("io.undertow.")
          ? asking(call(call(request, "getExchange"), "getConnection"), "isOpen", false)
          : null;
    } catch (ReflectiveOperationException | RuntimeException anotherVersion) {
      return null;
    }
  }

  private static BooleanSupplier asking(Object socket, String question, boolean whenClosed)
      throws ReflectiveOperationException {
    Method method = socket.getClass().getMethod(question);
    method.setAccessible(true);
    return () -> {
      try {
        return method.invoke(socket).equals(whenClosed);
      } catch (ReflectiveOperationException gone) {
        return true;
      }
    };
  }
}
