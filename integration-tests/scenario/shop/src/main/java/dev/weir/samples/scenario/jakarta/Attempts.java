package dev.weir.samples.scenario.jakarta;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Ends a request as its parameter {@code end} says, at the time that {@code when} says. */
final class Attempts {
  private Attempts() {}

  static void handle(HttpServletRequest request, HttpServletResponse response) throws IOException {
    handle(request, response, () -> {});
  }

  static void handle(HttpServletRequest request, HttpServletResponse response, Runnable work)
      throws IOException {
    String end = request.getParameter("end");
    boolean first = request.getDispatcherType() == DispatcherType.REQUEST;
    switch (first ? request.getParameter("when") : "now") {
      case "dispatched" -> request.startAsync().dispatch();
      case "own-thread" -> {
        // Tomcat sets the failure of a task from AsyncContext.start on a response it may have
        // reused.
        AsyncContext async = request.startAsync();
        new Thread(() -> endAndComplete(end, async, request, response)).start();
      }
      case "async" -> {
        AsyncContext async = request.startAsync();
        async.start(
            () -> {
              try {
                work.run();
                end(end, request, response);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              } finally {
                async.complete();
              }
            });
      }
      default -> {
        work.run();
        end(end, request, response);
      }
    }
  }

  private static void endAndComplete(
      String how, AsyncContext async, HttpServletRequest request, HttpServletResponse response) {
    try {
      try {
        end(how, request, response);
      } finally {
        async.complete();
      }
    } catch (IOException | IllegalStateException clientGone) {
      // Nobody is left to tell.
    }
  }

  private static void end(String how, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    switch (how) {
      case "status" -> response.setStatus(403);
      case "error" -> response.sendError(403);
      case "back" -> response.sendRedirect("/shop/login?error");
      case "onward" -> response.sendRedirect("/shop/account");
      case "denied" -> throw new SecurityException("wrong password");
      case "broken" -> throw new IllegalStateException("no database");
      case "rows" -> request.setAttribute("rows", 60);
      case "gigabyte" -> {
        for (int i = 0; i < 1 << 17; i++) {
          response.getOutputStream().write(new byte[8192]);
        }
      }
      default -> response.getWriter().print("welcome");
    }
  }
}
