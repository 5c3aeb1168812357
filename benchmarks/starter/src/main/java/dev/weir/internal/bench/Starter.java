package dev.weir.internal.bench;

import jakarta.servlet.Filter;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.AbstractFilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletContextInitializerBeans;
import org.springframework.context.ConfigurableApplicationContext;

/** A Spring Boot application with one rule: a token bucket for each address, on /api/**. */
public enum Starter {
  NONE("No filter", "", List.of()),
  WEIR("Weir's starter", "X-RateLimit-Remaining", List.of()),
  BUCKET4J(
      "Bucket4j's starter, on Caffeine's JCache",
      "X-Rate-Limit-Remaining",
      List.of(Bucket4jCaches.ThroughJCache.class)),
  BUCKET4J_TUNED(
      "Bucket4j's starter, tuned in code",
      "X-Rate-Limit-Remaining",
      List.of(Bucket4jCaches.Direct.class));

  final String title;

  /** The header that shows that a request was charged; empty if none is. */
  final String header;

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<Class<?>> beans;

  Starter(String title, String header, List<Class<?>> beans) {
    this.title = title;
    this.header = header;
    this.beans = beans;
  }

  @EnableAutoConfiguration
  static class Application {}

  ConfigurableApplicationContext start(long permitsAnHour) {
    boolean bucket4j = this == BUCKET4J || this == BUCKET4J_TUNED;
    String rule = "bucket4j.filters[0].rate-limits[0].";
    return new SpringApplicationBuilder(Application.class)
        .sources(beans.toArray(Class<?>[]::new))
        .properties(
            "server.address=127.0.0.1",
            "server.port=0",
            "spring.main.banner-mode=off",
            "logging.level.root=error",
            "weir.enabled=" + (this == WEIR),
            "weir.limits.api.http=/api/**",
            "weir.limits.api.algorithm=token-bucket",
            "weir.limits.api.rate=" + permitsAnHour + "/h",
            "bucket4j.enabled=" + bucket4j,
            "bucket4j.filters[0].cache-name=" + Bucket4jCaches.NAME,
            "bucket4j.filters[0].url=/api/.*",
            "bucket4j.filters[0].metrics.enabled=false",
            rule + "cache-key=getRemoteAddr()",
            rule + "bandwidths[0].capacity=" + permitsAnHour,
            rule + "bandwidths[0].time=1",
            rule + "bandwidths[0].unit=hours")
        .run();
  }

  /** The filters that Spring Boot has given to the server, in their order, without Spring's own. */
  static Filter[] filters(ConfigurableApplicationContext application) {
    List<Filter> filters = new ArrayList<>();
    for (Object each : new ServletContextInitializerBeans(application.getBeanFactory())) {
      if (each instanceof AbstractFilterRegistrationBean<?> registration
          && !registration.getFilter().getClass().getName().startsWith("org.springframework.")) {
        filters.add(registration.getFilter());
      }
    }
    return filters.toArray(Filter[]::new);
  }
}
