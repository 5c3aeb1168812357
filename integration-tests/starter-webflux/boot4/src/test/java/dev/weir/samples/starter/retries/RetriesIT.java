package dev.weir.samples.starter.retries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import dev.weir.spring.WeirAutoConfiguration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.EnableWebFlux;
import reactor.core.publisher.Mono;

/** Spring's retries in WebFlux. */
class RetriesIT {
  private static final Map<String, Integer> SENT = new ConcurrentHashMap<>();

  @EnableWebFlux
  @EnableResilientMethods
  static class Application {}

  @RestController
  @Retryable(maxRetries = 3, delay = 1)
  static class Partner {
    @GetMapping("/mono")
    @RateLimit(value = "1/h", key = "header:X-Client")
    @RateLimit(value = "2/h", key = "header:X-Client", outbound = true)
    public Mono<String> mono(@RequestHeader("X-Client") String client) {
      return Mono.fromCallable(() -> fail(client));
    }

    @GetMapping("/plain")
    @RateLimit(value = "1/h", key = "header:X-Client")
    @RateLimit(value = "2/h", key = "header:X-Client", outbound = true)
    public String plain(@RequestHeader("X-Client") String client) {
      return fail(client);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/mono", "/plain"})
  void eachAttemptAtAnOutboundLimitIsChargedToTheRequestsKey(String path) {
    new ReactiveWebApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))
        .withUserConfiguration(Application.class, Partner.class)
        .run(
            context -> {
              WebTestClient web = WebTestClient.bindToApplicationContext(context).build();
              for (String client : List.of("ann" + path, "bob" + path)) {
                web.get()
                    .uri(path)
                    .header("X-Client", client)
                    .exchange()
                    .expectStatus()
                    .isEqualTo(503);
                web.get()
                    .uri(path)
                    .header("X-Client", client)
                    .exchange()
                    .expectStatus()
                    .isEqualTo(429);
                assertThat(SENT).containsEntry(client, 2);
              }
            });
  }

  private static String fail(String client) {
    SENT.merge(client, 1, Integer::sum);
    throw new IllegalStateException("the partner is down");
  }
}
