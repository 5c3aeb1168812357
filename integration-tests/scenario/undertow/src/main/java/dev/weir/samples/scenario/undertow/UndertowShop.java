package dev.weir.samples.scenario.undertow;

import dev.weir.samples.scenario.jakarta.Shop;
import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.security.idm.Account;
import io.undertow.security.idm.Credential;
import io.undertow.security.idm.IdentityManager;
import io.undertow.security.idm.PasswordCredential;
import io.undertow.server.HttpHandler;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import jakarta.servlet.ServletException;
import java.security.Principal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Serves the shop at /shop. */
public final class UndertowShop {
  private UndertowShop() {}

  /** Takes the port. */
  public static void main(String[] arguments) throws ServletException {
    DeploymentInfo shop =
        Servlets.deployment()
            .setDeploymentName("shop")
            .setContextPath("/shop")
            .setClassLoader(Shop.class.getClassLoader())
            .setLoginConfig(Servlets.loginConfig("BASIC", "shop"))
            .setIdentityManager(new Customers())
            .addErrorPage(Servlets.errorPage("/once/page", 410))
            .addListener(Servlets.listener(Shop.class));
    DeploymentManager deployment = Servlets.defaultContainer().addDeployment(shop);
    deployment.deploy();
    HttpHandler paths = Handlers.path().addPrefixPath("/shop", deployment.start());
    Undertow.builder()
        .addHttpListener(Integer.parseInt(arguments[0]), "127.0.0.1")
        .setServerOption(UndertowOptions.MAX_ENTITY_SIZE, 32L << 20)
        .setHandler(Boolean.getBoolean("shop.forwarded") ? Handlers.proxyPeerAddress(paths) : paths)
        .build()
        .start();
    System.err.println("The shop is open");
  }

  /** A customer's password is their name. */
  private static final class Customers implements IdentityManager {
    @Override
    public Account verify(Account account) {
      return account;
    }

    @Override
    public @Nullable Account verify(String name, Credential credential) {
      return credential instanceof PasswordCredential given
              && name.equals(new String(given.getPassword()))
          ? new Customer(name)
          : null;
    }

    @Override
    public @Nullable Account verify(Credential credential) {
      return null;
    }
  }

  private record Customer(String name) implements Account {
    @Override
    public Principal getPrincipal() {
      return () -> name;
    }

    @Override
    public Set<String> getRoles() {
      return Set.of("customer");
    }
  }
}
