package dev.weir.samples.starter.testing;

import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/**
 * What holds in a {@code @WebFluxTest}, which each version of Spring Boot has in another package.
 */
@ContextConfiguration(classes = WebFluxSlice.Shop.class)
@TestPropertySource(
    properties = {
      "weir.limits.pages.http=/page",
      "weir.limits.pages.rate=1/day",
      "spring.test.webtestclient.timeout=90s"
    })
abstract class WebFluxSlice {
  @Autowired WebTestClient client;
  @Autowired Weir weir;

  @ParameterizedTest
  @ValueSource(strings = {"/page", "/export"})
  void aLimitRefusesUntilItsCountsAreCleared(String path) {
    client.get().uri(path).exchange().expectStatus().isOk();
    client.get().uri(path).exchange().expectStatus().isEqualTo(429);

    weir.clear();

    client.get().uri(path).exchange().expectStatus().isOk();
  }

  @RestController
  static class Shop {
    @GetMapping("/page")
    Mono<String> page() {
      return Mono.just("page");
    }

    @GetMapping("/export")
    @RateLimit("1/day")
    Mono<String> export() {
      return Mono.just("export");
    }
  }
}
