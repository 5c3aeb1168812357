package dev.weir.samples.scenario.jakarta;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Forwards a request, makes it asynchronous there, and answers with where it is dispatched to. */
final class Detour {
  private Detour() {}

  /** Dispatches without a path, which leads back to the first, or else on to another. */
  static void handle(HttpServletRequest request, HttpServletResponse response, boolean onward)
      throws IOException, ServletException {
    switch (request.getDispatcherType()) {
      case REQUEST -> {
        request.setAttribute("first", request.getRequestURI());
        request.getRequestDispatcher("/echo/detour?added=1").forward(request, response);
      }
      case FORWARD -> {
        AsyncContext async = request.startAsync();
        if (onward) {
          async.dispatch("/echo/onward");
        } else {
          async.dispatch();
        }
      }
      default -> {
        String uri = request.getRequestURI();
        String place = uri.equals(request.getAttribute("first")) ? "back" : uri;
        Echo.answer(
            response, place + " " + request.getQueryString() + " " + Echo.parameters(request));
      }
    }
  }
}
