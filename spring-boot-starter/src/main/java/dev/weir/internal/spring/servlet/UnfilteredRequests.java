package dev.weir.internal.spring.servlet;

import dev.weir.Weir;
import dev.weir.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Reports a test's requests that reach a controller without having passed Weir's filters. A MockMvc
 * from {@code webAppContextSetup} has no filters but those that the test adds.
 */
record UnfilteredRequests(Weir weir) implements HandlerInterceptor {
  private static final String MOCK_MVC = "org.springframework.test.web.servlet.MockMvc";

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getDispatcherType() == DispatcherType.REQUEST
        && isUnfilteredMock()
        && !weir.status().limits().isEmpty()) {
      weir.coverage()
          .reportUnapplied(
              "http limits on the requests of this test's MockMvc",
              "it has none of the application's filters, as after webAppContextSetup. Have it injected,"
                  + " with @AutoConfigureMockMvc or @WebMvcTest, or call addFilters(new RateLimitFilter(weir))");
    }
    return true;
  }

  private static boolean isUnfilteredMock() {
    return isCalledFrom(MOCK_MVC) && !isCalledFrom(RateLimitFilter.class.getName());
  }

  private static boolean isCalledFrom(String type) {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(type)));
  }
}
