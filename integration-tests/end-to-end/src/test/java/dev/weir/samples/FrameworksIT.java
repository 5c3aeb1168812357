package dev.weir.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.AotCache;
import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.SpringBoot;
import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent among the exception handlers, proxies and logins of Spring and Jersey. */
class FrameworksIT {
  private static final String RULES =
      """
      http:
        trusted-proxies: [127.0.0.1]
      limits:
        by-rule:
          http: /account/by-rule
          rate: 2/h
          algorithm: fixed-window
          key: principal
        fragile: {rate: 1/h, algorithm: fixed-window, count: exception}
        jersey:
          http: /account/jersey
          rate: 2/h
          algorithm: fixed-window
          key: principal
      """;

  @Nested
  class OnSpringBoot3 extends Scenario {
    OnSpringBoot3() {
      super(Project.FRAMEWORKS_BOOT_3);
    }
  }

  @Nested
  class OnSpringBoot4 extends Scenario {
    OnSpringBoot4() {
      super(Project.FRAMEWORKS_BOOT_4);
    }
  }

  @Nested
  class FromAnAotCache extends Scenario {
    FromAnAotCache() {
      super(Project.FRAMEWORKS_BOOT_4);
    }

    /** The training makes requests, so that the cache has the classes that serve them. */
    @Override
    Server launch(Path rules, Path directory) {
      AotCache cache = new AotCache(directory);
      Jvm training = cache.training();
      Path extracted = SpringBoot.extract(jar, directory.resolve("extracted"));
      try (Server trained = SpringBoot.start(training, extracted)) {
        withCatchAll().forEach(path -> trained.get(path + "?key=broken").send());
        trained.get("/tasks/callable").send();
        trained.stop();
      }
      return SpringBoot.start(cache.running().agent(rules), extracted);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Scenario {
    final Project jar;
    @AutoClose Server server;

    Scenario(Project jar) {
      this.jar = jar;
    }

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
      Path rules = Files.writeString(directory.resolve("weir.yaml"), RULES);
      server = launch(rules, directory);
    }

    Server launch(Path rules, Path directory) {
      return SpringBoot.start(new Jvm().agent(rules), jar);
    }

    @AfterAll
    void theAgentHadNoFault() {
      if (server != null) {
        assertThat(server.console()).doesNotContain("Weir failed", "Weir cannot", "not enforce");
      }
    }

    @ParameterizedTest
    @MethodSource({"withoutHandler", "withCatchAll"})
    void aRefusalIsA429UnlessAHandlerWasWrittenForIt(String path) {
      Response refusal = secondCall(path);

      assertThat(refusal.status()).isEqualTo(429);
      assertThat(refusal.number("Retry-After")).isBetween(3400L, 3600L);
      assertThat(refusal.header("Content-Type")).startsWith("application/problem+json");
      assertThat(refusal.body()).contains("[\"work\"]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/mvc/catch-all/wrapped", "/jersey/catch-all/wrapped"})
    void aRefusalOnTheRequestsThreadHasEveryHeader(String path) {
      assertThat(secondCall(path).refusedBy()).isEqualTo("work");
    }

    @ParameterizedTest
    @MethodSource("withSpecificHandler")
    void aHandlerWrittenForRefusalsWins(String path) {
      assertThat(secondCall(path).status()).isEqualTo(418);
    }

    @ParameterizedTest
    @MethodSource({"withCatchAll", "withSpecificHandler"})
    void aCatchAllStillGetsEveryOtherException(String path) {
      // Each call has a key of its own, or the next would be refused before it could fail.
      assertThat(server.get(path + "?key=broken" + path).send().status()).isEqualTo(503);
    }

    @ParameterizedTest
    @CsvSource({"cglib,send", "cglib,resend", "jdk,send", "jdk,resend"})
    void aCallThroughAProxyIsChargedOnce(String kind, String method) {
      Request call = server.get("/proxy/" + kind + "/" + method);

      assertThat(call.send().body()).isEqualTo(kind);
      assertThat(call.statuses(3)).containsExactly(200, 200, 429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"by-rule", "by-method", "by-callable", "jersey"})
    void eachUserOfSpringSecurityHasABudget(String limit) {
      assertThat(server.get("/account/" + limit).statuses(3)).containsOnly(401);
      assertThat(as("alice", limit).statuses(2)).containsExactly(200, 200);
      assertThat(as("alice", limit).send().refusedBy()).isEqualTo(limit);
      assertThat(as("bob", limit).send().allowance()).isEqualTo("1 of 2");
    }

    @ParameterizedTest
    @CsvSource({"callable, 192.0.2.1, 192.0.2.2", "web-async-task, 192.0.2.3, 192.0.2.4"})
    void eachAddressHasABudgetInAControllersTask(String kind, String one, String another) {
      Request first = server.get("/tasks/" + kind).header("X-Forwarded-For", one);
      Request second = server.get("/tasks/" + kind).header("X-Forwarded-For", another);

      assertThat(first.statuses(2)).containsExactly(200, 200);
      assertThat(first.send().refusedBy()).isEqualTo("by-address");
      assertThat(second.send().allowance()).isEqualTo("1 of 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mono", "flux", "emitter", "deferred", "entity", "callable", "servlet"})
    void aMethodHoldsItsSlotUntilTheWorkThatItBeganHasEnded(String kind) {
      Request second = server.get("/streams/" + kind + "?id=ended");
      server.get("/streams/end?id=ended").send();

      CompletableFuture<Response> first = begin(kind, kind);
      assertThat(second.statuses(3)).containsOnly(429);
      server.get("/streams/end?id=" + kind).send();

      assertThat(first.join().status()).isEqualTo(200);
      awaitPassing(second);
    }

    @Test
    void anEmittersOwnCallbackStillRuns() {
      CompletableFuture<Response> response = begin("emitter", "own");
      server.get("/streams/end?id=own").send();

      assertThat(response.join().status()).isEqualTo(200);
      Await.until(
          "it has run", () -> server.get("/streams/last-callback").send().body().equals("own"));
    }

    @Test
    void onlyADeferredResultThatFailsCountsAsAnException() {
      Request sound = server.get("/streams/fragile?fail=false");
      awaitPassing(sound);
      awaitPassing(sound);

      Await.until(
          "one fails", () -> server.get("/streams/fragile?fail=true").send().status() >= 500);
      assertThat(sound.statuses(10)).containsOnly(429);
    }

    /** A request may be answered before its slot is free, so this may take a second try. */
    private CompletableFuture<Response> begin(String kind, String id) {
      Request request = server.get("/streams/" + kind + "?id=" + id);
      CompletableFuture<Response> response =
          CompletableFuture.supplyAsync(
              () ->
                  Stream.generate(request::send)
                      .limit(1_000)
                      .filter(each -> each.status() != 429)
                      .findFirst()
                      .orElseThrow());
      Await.until(
          "its work has begun",
          () -> server.get("/streams/has-begun?id=" + id).send().body().equals("true"));
      return response;
    }

    private static void awaitPassing(Request request) {
      Await.until("it passes", Duration.ofSeconds(8), () -> request.send().status() == 200);
    }

    Stream<String> withoutHandler() {
      return paths("mvc/none", "jersey/none");
    }

    Stream<String> withCatchAll() {
      return paths(
          "mvc/catch-all",
          "mvc/catch-all-advice",
          "mvc/resolver",
          "mvc/lambda",
          "mvc/method-reference",
          "mvc/foreign-reference",
          "mvc/static-reference",
          "jersey/catch-all");
    }

    Stream<String> withSpecificHandler() {
      return paths(
          "mvc/specific",
          "mvc/specific-advice",
          "mvc/specific-resolver",
          "mvc/specific-lambda",
          "mvc/specific-reference",
          "jersey/specific");
    }

    private static Stream<String> paths(String... handlers) {
      return Stream.of(handlers)
          .flatMap(
              handler ->
                  Stream.of(
                          "plain",
                          "wrapped",
                          "future",
                          handler.startsWith("mvc") ? "callable" : "web-exception")
                      .map(way -> "/" + handler + "/" + way));
    }

    private Response secondCall(String path) {
      Request call = server.get(path + "?key=" + UUID.randomUUID());
      assertThat(call.send().body()).isEqualTo("done");
      return call.send();
    }

    private Request as(String user, String page) {
      String credentials = Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8));
      return server.get("/account/" + page).header("Authorization", "Basic " + credentials);
    }
  }
}
