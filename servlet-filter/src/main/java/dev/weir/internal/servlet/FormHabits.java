package dev.weir.internal.servlet;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** How a container reads a form, which Weir must imitate once it has taken the body. */
public enum FormHabits {
  SPECIFIED,
  JETTY,
  UNDERTOW;

  /** Takes {@code ServletContext.getServerInfo()}. */
  public static FormHabits of(String serverInfo) {
    String server = serverInfo.toLowerCase(Locale.ROOT);
    if (server.startsWith("jetty")) {
      return JETTY;
    }
    return server.matches(".*(undertow|wildfly|jboss).*") ? UNDERTOW : SPECIFIED;
  }

  /** Whether a form that is sent with this method becomes parameters. */
  public boolean parses(String method) {
    return switch (this) {
      case SPECIFIED -> method.equals("POST");
      case JETTY -> method.equals("POST") || method.equals("PUT");
      case UNDERTOW -> true;
    };
  }

  /** The charset of a form for which nobody has named one. */
  public Charset usualCharset() {
    return this == JETTY ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1;
  }
}
