package dev.weir.internal.agent.method;

import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.internal.agent.http.Refusals;
import dev.weir.internal.agent.http.RequestScope;
import dev.weir.internal.agent.http.RequestScopes;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.agent.weave.Exit;
import org.jspecify.annotations.Nullable;

/** Asks a method's guard before each call, and throws in place of a refused one. */
record MethodAdvice(MethodGuard guard, RequestScopes scopes) implements Advice {
  @Override
  public Object enter(Object self, @Nullable Object[] arguments) {
    RequestScope scope = scopes.current();
    Call request = scope == null ? null : scope.request();
    Permit permit = guard.acquire(request, arguments);
    if (scope != null) {
      scope.setHeaders(permit.headers());
    }
    Refusal refusal = permit.refusal();
    return refusal == null ? new Completion(permit) : Refusals.exception(self, refusal, request);
  }

  @Override
  public String toString() {
    return guard.toString();
  }

  private record Completion(Permit permit) implements Exit {
    @Override
    public @Nullable Object returned(@Nullable Object result) {
      return permit.completeAfter(result);
    }

    @Override
    public Throwable threw(Throwable thrown) {
      permit.complete(0, thrown);
      return thrown;
    }
  }
}
