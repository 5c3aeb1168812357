package dev.weir.internal.servlet;

import static dev.weir.internal.servlet.ContainerCalls.field;

/**
 * Recognises an asynchronous request that its container has ended without telling its listeners.
 * Tomcat does so now and then when a write on another thread finds the client gone, and Jetty
 * whenever a dispatch fails after the response has begun.
 */
public final class DroppedRequests {
  private DroppedRequests() {}

  /**
   * Whether Jetty is done with a request; false on any other server.
   *
   * @param async the container's own {@code AsyncContext}
   */
  public static boolean isOverInJetty(Object async) {
    if (!async.getClass().getName().startsWith("org.eclipse.jetty.")) {
      return false;
    }
    try {
      Object state = field(async, "_state");
      // A call that gives null gives its target, and the event is null once it has been recycled.
      return ContainerCalls.call(state, "getAsyncContextEvent").equals(state)
          || field(state, "_requestState").toString().equals("COMPLETED");
    } catch (ReflectiveOperationException | RuntimeException anotherVersion) {
      return false;
    }
  }
}
