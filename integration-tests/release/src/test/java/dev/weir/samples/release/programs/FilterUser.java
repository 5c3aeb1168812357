package dev.weir.samples.release.programs;

import dev.weir.servlet.RateLimitFilter;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.servlets.DefaultServlet;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/** Serves the folder of a rules file behind the filter, and prints the status of two requests. */
public final class FilterUser {
  private FilterUser() {}

  public static void main(String[] arguments) throws IOException, LifecycleException {
    Path rules = Path.of(arguments[0]);
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(rules.resolveSibling("tomcat").toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", rules.getParent().toString());
    Tomcat.addServlet(context, "files", new DefaultServlet()).addMapping("/");
    FilterDef filter = new FilterDef();
    filter.setFilterName("weir");
    filter.setFilterClass(RateLimitFilter.class.getName());
    filter.addInitParameter("config", rules.toString());
    context.addFilterDef(filter);
    FilterMap everything = new FilterMap();
    everything.setFilterName("weir");
    everything.addURLPattern("/*");
    context.addFilterMap(everything);

    tomcat.start();
    try {
      int port = tomcat.getConnector().getLocalPort();
      URI file = URI.create("http://127.0.0.1:" + port + "/" + rules.getFileName());
      for (int i = 0; i < 2; i++) {
        System.out.println(((HttpURLConnection) file.toURL().openConnection()).getResponseCode());
      }
    } finally {
      tomcat.stop();
    }
  }
}
