package dev.weir.samples.starter.prefix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.http.Request;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.test.annotation.DirtiesContext;

/** Spring shows a client's X-Forwarded-Prefix as the context path, which routes may begin with. */
@SpringBootTest(
    classes = ForwardedPrefixIT.Application.class,
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {
      "server.address=127.0.0.1",
      "server.forward-headers-strategy=framework",
      "spring.main.lazy-initialization=true",
      "spring.cloud.compatibility-verifier.enabled=false",
      "weir.http.exempt=/static/**",
      "weir.limits.page.http=/page",
      "weir.limits.page.context=/",
      "weir.limits.page.rate=2/d"
    })
@DirtiesContext
@ExtendWith(OutputCaptureExtension.class)
class ForwardedPrefixIT {
  @Value("${local.server.port}")
  int port;

  @Test
  void aClientCannotMoveItsRequestToAnExemptRouteOrAnotherContext() {
    Request page = new Request("GET", URI.create("http://127.0.0.1:" + port + "/page"));

    assertThat(page.header("X-Forwarded-Prefix", "/static").statuses(3))
        .containsExactly(404, 404, 429);
  }

  @Test
  void withLazyBeansNoRouteIsReportedAsUnreached(CapturedOutput log) {
    assertThat(log).contains("Weir has started").doesNotContain("does not enforce");
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Application {
    @Bean
    SecurityWebFilterChain openToAll(ServerHttpSecurity http) {
      return http.build();
    }
  }
}
