package dev.weir.internal.servlet;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** How a container treats a form, which Weir must imitate once it has taken the body. */
public enum ContainerFormQuirks {
  SPECIFIED,
  TOMCAT,
  JETTY,
  UNDERTOW;

  /**
   * Takes the container's own request and {@code ServletContext.getServerInfo()}. Tomcat is told by
   * the first, since its operators often hide its name.
   */
  public static ContainerFormQuirks of(Object request, String serverInfo) {
    String server = serverInfo.toLowerCase(Locale.ROOT);
    if (request.getClass().getName().startsWith("org.apache.catalina.")) {
      return TOMCAT;
    }
    if (server.startsWith("jetty")) {
      return JETTY;
    }
    return server.matches(".*(undertow|wildfly|jboss).*") ? UNDERTOW : SPECIFIED;
  }

  /**
   * Whether a form that is sent with this method becomes parameters.
   *
   * @param opened whether the application has asked for the body, though it has read none of it
   */
  public boolean parses(String method, boolean opened) {
    return switch (this) {
      case SPECIFIED, TOMCAT -> !opened && method.equals("POST");
      case JETTY -> method.equals("POST") || method.equals("PUT");
      case UNDERTOW -> !opened;
    };
  }

  /** Whether it refuses a form only once, and from then on gives what it read before the fault. */
  public boolean refusesOnce() {
    return this == TOMCAT;
  }

  /** The charset of a form for which nobody has named one. */
  Charset usualCharset() {
    return this == JETTY ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1;
  }
}
