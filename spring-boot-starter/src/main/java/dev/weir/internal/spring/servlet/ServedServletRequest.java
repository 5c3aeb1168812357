package dev.weir.internal.spring.servlet;

import static org.springframework.web.context.request.RequestAttributes.SCOPE_REQUEST;

import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.internal.spring.method.ServedRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** A request that has passed one of Weir's filters. */
record ServedServletRequest(Call call, ServletRequestAttributes attributes)
    implements ServedRequest {
  /** The request attribute in which the filters keep the call. */
  static final String CALL = Call.class.getName();

  /** The one that holds the permit which has last refused the request, or a method within it. */
  static final String REFUSED = Permit.class.getName();

  static @Nullable ServedRequest onThisThread() {
    try {
      return RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current
              && current.getAttribute(CALL, SCOPE_REQUEST) instanceof Call call
          ? new ServedServletRequest(call, current)
          : null;
    } catch (IllegalStateException ended) {
      // A task that was handed the request's context has outlived the request.
      return null;
    }
  }

  @Override
  public void show(Permit permit) {
    HttpServletRequest request = attributes.getRequest();
    HttpServletResponse response = attributes.getResponse();
    if (permit.refusal() != null) {
      request.setAttribute(REFUSED, permit);
    }
    // An asynchronous task would write the headers while the container's thread still does.
    if (response != null && !request.isAsyncStarted()) {
      permit.headers().forEach(response::setHeader);
    }
  }
}
