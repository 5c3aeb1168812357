package dev.weir.samples.starter.aot;

import dev.weir.annotation.RateLimit;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Spring AOT needs a main class that is not nested. */
@EnableAutoConfiguration
@Import(AotApplication.Pages.class)
class AotApplication {
  @Bean
  SecurityWebFilterChain open(ServerHttpSecurity http) {
    return http.build();
  }

  public static void main(String[] none) {
    new SpringApplicationBuilder(AotApplication.class)
        .properties("server.address=127.0.0.1", "spring.cloud.refresh.enabled=false")
        .properties("spring.cloud.compatibility-verifier.enabled=false")
        .properties("weir.limits.page.http=/page", "weir.limits.page.rate=2/h")
        .run();
    System.out.println("ready");
  }

  @RestController
  static class Pages {
    @GetMapping("/page")
    public String page() {
      return "page";
    }

    @GetMapping("/mono")
    @RateLimit("2/h")
    public Mono<String> mono() {
      return Mono.just("mono");
    }

    @GetMapping("/plain")
    @RateLimit("2/h")
    public String plain() {
      return "plain";
    }
  }
}
