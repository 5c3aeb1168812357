package dev.weir.samples.starter.servers;

import dev.weir.annotation.RateLimit;
import dev.weir.testkit.http.Request;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A running application that allows each address two requests a day to each of its pages. */
final class Site implements AutoCloseable {
  /** What makes the host act on forwarded headers. */
  enum Forwarding {
    NONE("server.forward-headers-strategy=none"),
    NATIVE("server.forward-headers-strategy=native"),
    FRAMEWORK("server.forward-headers-strategy=framework"),
    KUBERNETES;

    private final String[] properties;

    Forwarding(String... properties) {
      this.properties = properties;
    }
  }

  private static final String[] SETTINGS = {
    "server.address=127.0.0.1",
    "server.port=0",
    "server.shutdown=immediate",
    "spring.main.banner-mode=off",
    "logging.level.root=warn",
    "weir.http.exempt=10.0.0.0/8",
    "weir.limits.route.http=/route",
    "weir.limits.route.rate=2/d",
    "weir.limits.office.http=/office",
    "weir.limits.office.when.from=203.0.113.0/24",
    "weir.limits.office.rate=2/d"
  };

  private final ConfigurableApplicationContext context;

  Site(Host host, Forwarding forwarding, String... properties) {
    this(host, forwarding, null, properties);
  }

  /** Also takes a class to make a bean of. */
  Site(Host host, Forwarding forwarding, Class<?> bean, String... properties) {
    boolean servlet = host.type() == WebApplicationType.SERVLET;
    SpringApplicationBuilder application =
        new SpringApplicationBuilder(Pages.class, servlet ? MvcView.class : WebFluxView.class);
    context =
        application
            .sources(bean == null ? Pages.class : bean)
            .web(host.type())
            .properties(SETTINGS)
            .properties(forwarding.properties)
            .properties(properties)
            .initializers(starting -> prepare(starting, host, forwarding))
            .run();
  }

  Request get(String path) {
    return new Request("GET", URI.create("http://127.0.0.1:" + port() + path));
  }

  int port() {
    return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
  }

  @Override
  public void close() {
    context.close();
  }

  private static void prepare(
      ConfigurableApplicationContext context, Host host, Forwarding forwarding) {
    ((GenericApplicationContext) context).registerBean(host.factory());
    Map<String, Object> variables =
        forwarding == Forwarding.KUBERNETES
            ? Map.of("KUBERNETES_SERVICE_HOST", "127.0.0.1", "KUBERNETES_SERVICE_PORT", "443")
            : Map.of();
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    context
        .getEnvironment()
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
  }

  @EnableAutoConfiguration
  @RestController
  static class Pages {
    @GetMapping({"/route", "/office"})
    public String page() {
      return "page";
    }

    @GetMapping("/method")
    @RateLimit("2/d")
    public String method() {
      return "method";
    }
  }

  /** Answers with the address and the hops that the application sees. */
  @RestController
  static class MvcView {
    @GetMapping("/seen")
    public Callable<String> seen(HttpServletRequest request) {
      String seen =
          request.getRemoteAddr() + " " + Collections.list(request.getHeaders("X-Forwarded-For"));
      return () -> seen;
    }
  }

  @RestController
  static class WebFluxView {
    @GetMapping("/seen")
    public String seen(ServerHttpRequest request) {
      return request.getRemoteAddress().getHostString()
          + " "
          + request.getHeaders().getOrEmpty("X-Forwarded-For");
    }
  }
}
