package dev.weir.internal.spring.method;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Decides on a call that a proxy has intercepted, and runs it. The usual way is to block. WebFlux
 * has a bean of this type, which does not.
 */
public interface Invoker {
  /** Gives what the proxy is to return. */
  @Nullable Object invoke(GuardedMethod method, MethodInvocation invocation) throws Throwable;

  /**
   * Gives what invokes each attempt at the call that this thread is making. An attempt counts for
   * this thread's request, whichever thread it is on.
   */
  MethodInterceptor attempts(GuardedMethod method, @Nullable Object[] arguments);
}
