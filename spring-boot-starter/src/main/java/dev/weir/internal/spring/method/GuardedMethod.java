package dev.weir.internal.spring.method;

import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.annotation.RateLimitExceededException;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;

/**
 * A method that has limits.
 *
 * @param method the one that runs, of those that override each other
 */
public record GuardedMethod(Method method, MethodGuard guard) {
  /** Decides on a call that is about to run on this thread, and throws if it is refused. */
  public Permit acquire(@Nullable ServedRequest request, @Nullable Object[] arguments) {
    return admitted(guard.acquire(request == null ? null : request.call(), arguments), request);
  }

  /** The same method with only its outbound limits, or only its others; null if there are none. */
  @Nullable GuardedMethod only(boolean outbound) {
    return guard.only(outbound).map(some -> new GuardedMethod(method, some)).orElse(null);
  }

  /** The same method for the attempts at one call, whose keys are read now. */
  GuardedMethod forAttempts(@Nullable ServedRequest request, @Nullable Object[] arguments) {
    return new GuardedMethod(
        method, guard.forAttempts(request == null ? null : request.call(), arguments));
  }

  /** Shows a permit to the request, and throws if it is a refusal. */
  public static Permit admitted(Permit permit, @Nullable ServedRequest request) {
    if (request != null) {
      request.show(permit);
    }
    Refusal refusal = permit.refusal();
    if (refusal != null) {
      throw new RateLimitExceededException(
          refusal.limit(), refusal.retryAfter().orElse(null), refusal.outbound());
    }
    return permit;
  }

  /** Runs an admitted call, and has its permit completed when its work ends. */
  public @Nullable Object run(MethodInvocation invocation, Permit permit) throws Throwable {
    Object result;
    try {
      result = invocation.proceed();
    } catch (Throwable thrown) {
      permit.complete(0, thrown);
      throw thrown;
    }
    // Spring's proxies take and give a publisher in place of a suspending function's result.
    return permit.completeAfter(
        result,
        KotlinDetector.isSuspendingFunction(method) ? Publisher.class : method.getReturnType());
  }

  /** As in {@code com.shop.Reports#export}. */
  @Override
  public String toString() {
    return method.getDeclaringClass().getName() + "#" + method.getName();
  }
}
