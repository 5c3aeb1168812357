package dev.weir.samples.redeploy;

import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** What an operator would do to Tomcat over JMX. */
@WebServlet("/console/*")
public class ConsoleServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final String DEPLOYER = "Catalina:type=Deployer,host=localhost";
  private static final String DIAGNOSTICS = "com.sun.management:type=DiagnosticCommand";

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    response.setContentType("text/plain");
    response
        .getWriter()
        .print(
            switch (request.getPathInfo()) {
              case "/threads" ->
                  String.join(
                      "\n",
                      Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList());
              case "/live-objects" -> invoke(DIAGNOSTICS, "gcClassHistogram", new String[0]);
              // Deploys or undeploys the application of this name, as its WAR has come or gone.
              default -> invoke(DEPLOYER, "check", request.getPathInfo());
            });
  }

  private static String invoke(String bean, String operation, Object argument)
      throws ServletException {
    try {
      return String.valueOf(
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName(bean),
                  operation,
                  new Object[] {argument},
                  new String[] {argument.getClass().getName()}));
    } catch (JMException e) {
      throw new ServletException(e);
    }
  }
}
