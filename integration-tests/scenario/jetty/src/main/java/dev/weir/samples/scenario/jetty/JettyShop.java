package dev.weir.samples.scenario.jetty;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.security.HashLoginService;
import org.eclipse.jetty.security.UserStore;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.security.Credential;

/** Deploys an unpacked WAR at /shop. */
public final class JettyShop {
  private JettyShop() {}

  /** Takes the port and the WAR's directory. */
  public static void main(String[] arguments) throws Exception {
    UserStore users = new UserStore();
    for (String name : List.of("alice", "bob")) {
      users.addUser(name, Credential.getCredential(name), new String[] {"customer"});
    }
    HashLoginService login = new HashLoginService("shop");
    login.setUserStore(users);

    WebAppContext shop = new WebAppContext(arguments[1], "/shop");
    shop.setThrowUnavailableOnStartupException(true);
    int port = Integer.parseInt(arguments[0]);
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    if (Boolean.getBoolean("shop.forwarded")) {
      server
          .getConnectors()[0]
          .getConnectionFactory(HttpConnectionFactory.class)
          .getHttpConfiguration()
          .addCustomizer(new ForwardedRequestCustomizer());
    }
    server.addBean(login);
    server.setHandler(shop);
    server.start();
    System.err.println("The shop is open");
  }
}
