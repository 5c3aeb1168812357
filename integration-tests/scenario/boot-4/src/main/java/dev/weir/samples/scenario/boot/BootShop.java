package dev.weir.samples.scenario.boot;

import dev.weir.samples.scenario.jakarta.Shop;
import dev.weir.samples.scenario.jakarta.Sockets;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.security.Principal;
import java.util.List;
import org.apache.catalina.Context;
import org.apache.catalina.Globals;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Valve;
import org.apache.catalina.WebResourceRoot;
import org.apache.catalina.authenticator.BasicAuthenticator;
import org.apache.catalina.realm.GenericPrincipal;
import org.apache.catalina.realm.RealmBase;
import org.apache.tomcat.util.descriptor.web.ErrorPage;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.ServletContextInitializer;

/** Serves the shop. It sets up Tomcat directly, as Boot's own types for that moved in version 4. */
@SpringBootApplication(proxyBeanMethods = false)
public class BootShop implements ServletContextInitializer {
  /** Takes Spring Boot's arguments. */
  public static void main(String[] arguments) {
    SpringApplication.run(BootShop.class, arguments);
  }

  @Override
  public void onStartup(ServletContext servlets) throws ServletException {
    Context context =
        ((WebResourceRoot) servlets.getAttribute(Globals.RESOURCES_ATTR)).getContext();
    Customers customers = new Customers();
    context.setRealm(customers);
    try {
      customers.start();
    } catch (LifecycleException e) {
      throw new ServletException(e);
    }
    context.getPipeline().removeValve((Valve) context.getAuthenticator());
    context.getPipeline().addValve(new BasicAuthenticator());

    ErrorPage gone = new ErrorPage();
    gone.setErrorCode(410);
    gone.setLocation("/once/page");
    context.addErrorPage(gone);
    new Shop().install(servlets);
    servlets.addListener(new Sockets());
  }

  /** A customer's password is their name. */
  private static final class Customers extends RealmBase {
    @Override
    protected String getPassword(String name) {
      return name;
    }

    @Override
    protected Principal getPrincipal(String name) {
      return new GenericPrincipal(name, List.of("customer"));
    }
  }
}
