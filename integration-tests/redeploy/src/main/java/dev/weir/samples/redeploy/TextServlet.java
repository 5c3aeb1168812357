package dev.weir.samples.redeploy;

import dev.weir.annotation.RateLimit;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Calls a method that is limited by a property of one of the application's own classes. */
@WebServlet("/text")
public class TextServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  record Text(String phone) {}

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("text/plain");
    response.getWriter().print(send(new Text(request.getParameter("phone"))));
  }

  @RateLimit(name = "text", value = "1/h", key = "arg:0.phone")
  private static String send(Text text) {
    return "sent to " + text.phone();
  }
}
