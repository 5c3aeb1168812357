package dev.weir.samples.starter.servers;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.WebApplicationType;
import org.springframework.util.ClassUtils;

/** A web stack on a server. */
enum Host {
  MVC_TOMCAT("Tomcat", "Servlet"),
  MVC_JETTY("Jetty", "Servlet"),
  MVC_UNDERTOW("Undertow", "Servlet"),
  WEBFLUX_NETTY("Netty", "Reactive"),
  WEBFLUX_TOMCAT("Tomcat", "Reactive"),
  WEBFLUX_JETTY("Jetty", "Reactive"),
  WEBFLUX_UNDERTOW("Undertow", "Reactive");

  private static final boolean BOOT_3 = SpringBootVersion.getVersion().startsWith("3.");

  private final String server;
  private final String stack;

  Host(String server, String stack) {
    this.server = server;
    this.stack = stack;
  }

  /** Spring Boot 4 has no Undertow. */
  static Stream<Host> all() {
    return Arrays.stream(values()).filter(host -> BOOT_3 || !host.server.equals("Undertow"));
  }

  boolean isTomcat() {
    return server.equals("Tomcat");
  }

  WebApplicationType type() {
    return WebApplicationType.valueOf(stack.toUpperCase(Locale.ROOT));
  }

  Class<?> factory() {
    String inBoot4 = this == WEBFLUX_NETTY ? "reactor.netty" : server + "." + stack;
    String where = (BOOT_3 ? "web.embedded." + server : inBoot4).toLowerCase(Locale.ROOT);
    return ClassUtils.resolveClassName(
        "org.springframework.boot." + where + "." + server + stack + "WebServerFactory", null);
  }
}
