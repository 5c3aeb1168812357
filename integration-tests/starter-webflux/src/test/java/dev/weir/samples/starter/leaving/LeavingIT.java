package dev.weir.samples.starter.leaving;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** WebFlux cancels the work of a client that hangs up, which must gain that client nothing. */
@SpringBootTest(
    classes = LeavingIT.Application.class,
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {
      "server.address=127.0.0.1",
      "spring.cloud.compatibility-verifier.enabled=false",
      "weir.limits.successes.http=/successes",
      "weir.limits.successes.rate=3/d",
      "weir.limits.successes.count=2xx",
      "weir.limits.broken.http=/broken",
      "weir.limits.broken.rate=1/d",
      "weir.limits.broken.count=2xx",
      "weir.limits.streams.http=/stream",
      "weir.limits.streams.rate=1/d",
      "weir.limits.streams.count=401",
      "weir.limits.slot.http=/slot/*",
      "weir.limits.slot.algorithm=concurrency",
      "weir.limits.slot.max=1",
      "weir.limits.method.rate=3/d",
      "weir.limits.method.count=exception",
      "weir.limits.method.clear-on=success",
      "weir.limits.login.rate=3/d",
      "weir.limits.login.count=exception",
      "weir.limits.login.clear-on=success"
    })
@DirtiesContext
class LeavingIT {
  private static final AtomicInteger RUNNING = new AtomicInteger();

  @Value("${local.server.port}")
  int port;

  @ParameterizedTest
  @ValueSource(strings = {"/successes", "/method"})
  void workThatIsLeftRunsNoMoreOftenThanItsLimitAllows(String path) throws IOException {
    for (int i = 0; i < 3; i++) {
      leave(path);
    }

    assertThat(get(path).send().status()).isEqualTo(429);
  }

  @Test
  void aStreamThatIsLeftIsRefundedIfTheStatusThatWasSentIsNotCounted() throws IOException {
    leave("/stream");

    Await.until("it is refunded", () -> get("/stream?events=0").send().status() == 200);
  }

  @Test
  void aSlotIsFreedWhenTheClientLeavesWhileAnErrorIsBeingHandled() throws IOException {
    leave("/slot/failing");

    Await.until(
        "the slot is free", Duration.ofSeconds(8), () -> get("/slot/none").send().status() == 404);
  }

  @Test
  void aHandlersFailureThatLooksLikeALostConnectionCountsByItsStatus() {
    assertThat(get("/broken").statuses(3)).containsOnly(500);
  }

  @Test
  void aHandlerWhoseArgumentsAreTurnedDownClearsNothing() {
    assertThat(get("/login?pin=1").statuses(2)).containsOnly(500);
    assertThat(get("/login?pin=none").send().status()).isEqualTo(400);

    assertThat(get("/login?pin=1").send().status()).isEqualTo(429);
  }

  /** Hangs up once the work has begun, and waits until the server has cancelled it. */
  private void leave(String path) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", port)) {
      String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      Await.until("the work has begun", () -> RUNNING.get() == 1);
    }
    Await.until("the work is cancelled", () -> RUNNING.get() == 0);
  }

  private Request get(String path) {
    return new Request("GET", URI.create("http://127.0.0.1:" + port + path));
  }

  /** A subscription may be cancelled more than once, but ends only once. */
  private static <T> Mono<T> endless() {
    return Mono.<T>never()
        .doOnSubscribe(any -> RUNNING.incrementAndGet())
        .doFinally(cancelled -> RUNNING.decrementAndGet());
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(Handlers.class)
  static class Application {
    @Bean
    SecurityWebFilterChain openToAll(ServerHttpSecurity http) {
      return http.build();
    }

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    WebExceptionHandler slowErrorPage() {
      return (exchange, error) ->
          error instanceof UnsupportedOperationException ? endless() : Mono.error(error);
    }
  }

  @RestController
  static class Handlers {
    @GetMapping("/successes")
    public Mono<String> successes() {
      return endless();
    }

    @GetMapping("/method")
    @RateLimit(name = "method")
    public Mono<String> method() {
      return endless();
    }

    @GetMapping(path = "/stream", produces = "text/event-stream")
    public Flux<String> stream(@RequestParam(name = "events", defaultValue = "9") int events) {
      return Flux.just("first").concatWith(endless()).take(events);
    }

    @GetMapping("/broken")
    public String broken() throws EOFException {
      throw new EOFException("a file has ended early");
    }

    @GetMapping("/slot/failing")
    public String failing() {
      throw new UnsupportedOperationException();
    }

    @GetMapping("/login")
    @RateLimit(name = "login")
    public String login(@RequestParam("pin") int pin) {
      throw new SecurityException("wrong pin");
    }
  }
}
