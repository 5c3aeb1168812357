package dev.weir.samples.scenario.jakarta;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.Endpoint;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.Session;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;

/** Registers a WebSocket at {@code /single/socket}. */
public final class Sockets implements ServletContextListener {
  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServerContainer sockets =
        (ServerContainer) event.getServletContext().getAttribute(ServerContainer.class.getName());
    try {
      sockets.addEndpoint(
          ServerEndpointConfig.Builder.create(Silent.class, "/single/socket").build());
    } catch (DeploymentException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Keeps a connection open until the client closes it. */
  public static final class Silent extends Endpoint {
    @Override
    public void onOpen(Session session, EndpointConfig config) {
      session.setMaxIdleTimeout(0);
    }
  }
}
