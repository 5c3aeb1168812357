package dev.weir.samples.starter.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.http.HttpContract;
import dev.weir.testkit.http.Request;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Runs the shop for a class of tests, and fails each test during which an event loop was blocked.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RunningShop implements HttpContract {
  private static final String LIMITS =
      """
        attempts: {http: /secure/attempts, rate: 2/h}
        user: {http: /thread/user, rate: 1/h, key: principal}
        tenant: {http: /secure/tenant, rate: 1/h, key: "claim:tenant", plan: "claim:tenant", plans: {big: 2/h}}
        account: {http: /thread/account, rate: 1/h, key: "attribute:account"}
        guarded: {http: /guarded, rate: 1/h, key: "attribute:account", plan: "cookie:plan", plans: {pro: 9/h}}
        region: {http: /thread/region, rate: 1/h, key: "resolver:region"}
        turns: {http: /thread/turns, rate: 20/s, algorithm: leaky-bucket}
        notes: {http: /form/**, rate: 1/h, key: "form:user"}
        statuses: {http: /status/*, rate: 2/h, count: [299, 401]} # with a success among them, it sends headers
        tokens: {http: /tokens, rate: 10/h, cost: "attribute:tokens"}
        open: {http: /open/**, algorithm: concurrency, max: 1, key: "header:X-Api-Key"}
        gateway: {http: /gateway/**, rate: 2/h, key: "json:user"}
        health: {http: /actuator/**, rate: 1/h}
        failed-logins: {rate: 2/h, count: "exception:IllegalArgumentException"}
      """;

  ConfigurableApplicationContext context;
  private String baseUrl;

  void start(Path folder, String store, String basePath, String... properties) throws IOException {
    Path rules =
        Files.writeString(folder.resolve("weir.yaml"), store + HttpContract.rules() + LIMITS);
    BlockingCalls.take();
    context =
        new SpringApplicationBuilder(Shop.class)
            .properties("server.address=127.0.0.1", "server.port=0", "spring.main.banner-mode=off")
            .properties(
                "server.shutdown=immediate", "spring.cloud.compatibility-verifier.enabled=false")
            .properties("weir.config=" + rules.toUri(), "spring.webflux.base-path=" + basePath)
            .properties(properties)
            .run();
    baseUrl =
        "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + basePath;
    BlockingCalls.take();
  }

  @AfterEach
  void nothingHasBlocked() {
    assertThat(BlockingCalls.take()).isEmpty();
  }

  @Override
  public String baseUrl() {
    return baseUrl;
  }

  Request get(String path) {
    return new Request("GET", URI.create(baseUrl + path));
  }

  Request post(String path, String type, String body) {
    return new Request("POST", URI.create(baseUrl + path)).header("Content-Type", type).body(body);
  }

  static Request as(String token, Request request) {
    return request.header("Authorization", "Bearer " + token);
  }

  /** A slot is freed after the response, and long before its lease would end. */
  static void awaitStatus(int status, Request request) {
    Await.until(
        "the status is " + status, Duration.ofSeconds(8), () -> request.send().status() == status);
  }
}
