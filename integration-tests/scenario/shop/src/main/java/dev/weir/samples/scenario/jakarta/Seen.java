package dev.weir.samples.scenario.jakarta;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;

/** Answers with the user that the servlet API finds in the source which the path names. */
final class Seen {
  private Seen() {}

  static void handle(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String[] path = request.getPathInfo().split("/", -1);
    try {
      String user =
          switch (path[1]) {
            case "header" -> request.getHeader("X-User");
            case "cookie" -> cookie(request);
            case "path" -> path[2];
            case "multipart" -> part(request);
            default -> request.getParameter("user");
          };
      Echo.answer(response, Objects.toString(user, ""));
    } catch (IOException | ServletException | RuntimeException malformed) {
      response.setStatus(400);
    }
  }

  private static String cookie(HttpServletRequest request) {
    return Stream.ofNullable(request.getCookies())
        .flatMap(Stream::of)
        .filter(cookie -> cookie.getName().equals("user"))
        .map(Cookie::getValue)
        .findFirst()
        .orElse("");
  }

  private static String part(HttpServletRequest request) throws IOException, ServletException {
    Part part = request.getPart("user");
    return part == null ? "" : new String(part.getInputStream().readAllBytes(), UTF_8);
  }
}
