package dev.weir.samples.starter.webflux;

import dev.weir.testkit.http.PromptContract;
import org.junit.jupiter.api.AutoClose;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** Long prompts through WebFlux. */
class PromptIT implements PromptContract {
  @AutoClose
  private static final ConfigurableApplicationContext CONTEXT =
      new SpringApplicationBuilder(Application.class)
          .properties("server.address=127.0.0.1", "server.port=0", "spring.main.banner-mode=off")
          .properties(
              "server.shutdown=immediate", "spring.cloud.compatibility-verifier.enabled=false")
          .properties("weir.config=classpath:" + RULES)
          .run();

  @Override
  public String baseUrl() {
    return "http://127.0.0.1:" + CONTEXT.getEnvironment().getProperty("local.server.port");
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(Controllers.Routes.class)
  static class Application {
    @Bean
    SecurityWebFilterChain openToAll(ServerHttpSecurity http) {
      return http.csrf(ServerHttpSecurity.CsrfSpec::disable).build();
    }
  }
}
