package dev.weir.benchmarks;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/** Tomcat on loopback with the least of servlets, so that a limiter's share is at its largest. */
public final class HelloTomcat extends HttpServlet {
  private static final long serialVersionUID = 1;

  private HelloTomcat() {}

  /** Takes a port and a folder, then perhaps a filter's class and its name=value parameters. */
  public static void main(String[] arguments) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(Integer.parseInt(arguments[0]));
    tomcat.setBaseDir(arguments[1]);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "hello", new HelloTomcat()).addMapping("/hello");
    Tomcat.addServlet(context, "shop", new ShopServlet()).addMapping("/shop/*");
    if (arguments.length > 2) {
      FilterDef filter = new FilterDef();
      filter.setFilterName("limit");
      filter.setFilterClass(arguments[2]);
      for (int i = 3; i < arguments.length; i++) {
        String[] parameter = arguments[i].split("=", 2);
        filter.addInitParameter(parameter[0], parameter[1]);
      }
      context.addFilterDef(filter);
      FilterMap mapping = new FilterMap();
      mapping.setFilterName("limit");
      mapping.addURLPattern("/*");
      context.addFilterMap(mapping);
    }
    tomcat.start();
    System.out.println("ready");
    tomcat.getServer().await();
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("text/plain");
    response.getOutputStream().print("hello");
  }
}
