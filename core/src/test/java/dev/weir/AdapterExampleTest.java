package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.adapter.Guard;
import dev.weir.testkit.Await;
import dev.weir.testkit.Manual;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's adapter for the JDK's server, compiled as it stands there. */
class AdapterExampleTest {
  private static final String RULES =
      """
      limits:
        api: {http: /api/**, rate: 2/h, algorithm: sliding-window, key: "header:X-Api-Key"}
        login: {http: POST /login, rate: 2/h, key: "form:user", count: [401], ban: 1d}
        slow: {http: /slow, algorithm: concurrency, max: 1}
      """;

  private static final HttpClient CLIENT = HttpClient.newHttpClient();
  private static final ExecutorService THREADS = Executors.newCachedThreadPool();
  private static final CompletableFuture<Void> SLOW_MAY_END = new CompletableFuture<>();
  private static final CompletableFuture<Void> SLOW_HAS_BEGUN = new CompletableFuture<>();
  private static Weir weir;
  private static HttpServer server;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    String source =
        Manual.examples("java").stream()
            .map(Manual.Example::text)
            .filter(text -> text.contains("class WeirFilter extends Filter"))
            .findFirst()
            .orElseThrow();
    Path file = Files.writeString(folder.resolve("WeirFilter.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", "target/classes", file.toString()))
        .isZero();
    Constructor<?> adapter =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, Weir.class.getClassLoader())
            .loadClass("WeirFilter")
            .getDeclaredConstructor(Guard.class);
    adapter.setAccessible(true);
    weir = Weir.load(Files.writeString(folder.resolve("weir.yaml"), RULES));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server
        .createContext("/", AdapterExampleTest::echo)
        .getFilters()
        .add((Filter) adapter.newInstance(weir.guard()));
    server.setExecutor(THREADS);
    server.start();
  }

  @AfterAll
  static void stop() {
    server.stop(0);
    THREADS.shutdown();
    weir.close();
  }

  @Test
  void aCallerOverTheLimitGetsTheFiltersRefusal() {
    HttpRequest.Builder request = to("/api/items").header("x-api-key", "alice");
    assertThat(send(request).headers().firstValue("X-RateLimit-Remaining")).hasValue("1");
    send(request);

    HttpResponse<String> refusal = send(request);

    assertThat(refusal.statusCode()).isEqualTo(429);
    assertThat(refusal.headers().firstValueAsLong("Retry-After").orElseThrow())
        .isBetween(3_500L, 3_600L);
    assertThat(refusal.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    assertThat(refusal.body()).contains("\"violated-policies\":[\"api\"]");
    assertThat(send(request.method("HEAD", HttpRequest.BodyPublishers.noBody())).statusCode())
        .isEqualTo(429);
    assertThat(send(to("/api/items").header("X-Api-Key", "bob")).statusCode()).isEqualTo(200);
  }

  @Test
  void aFormIsReadForItsKeyAndStillReachesTheHandler() {
    assertThat(send(login("user=bob&password=right")).body()).isEqualTo("user=bob&password=right");
  }

  @Test
  void failuresLeadToABan() {
    send(login("user=ann&password=wrong"));
    send(login("user=ann&password=wrong"));

    // The client has its response a moment before the adapter reports it.
    Await.until(
        "ann is banned",
        () ->
            send(login("user=ann&password=right"))
                    .headers()
                    .firstValueAsLong("Retry-After")
                    .orElse(0)
                > 80_000);
    assertThat(send(login("user=cy&password=right")).statusCode()).isEqualTo(200);
  }

  @Test
  void aSlotIsHeldUntilTheHandlerReturns() {
    CompletableFuture<?> running =
        CLIENT.sendAsync(to("/slow").build(), HttpResponse.BodyHandlers.discarding());
    Await.until("it runs", SLOW_HAS_BEGUN::isDone);
    assertThat(send(to("/slow")).statusCode()).isEqualTo(429);

    SLOW_MAY_END.complete(null);
    running.join();

    Await.until("the slot is free", () -> send(to("/slow")).statusCode() == 200);
  }

  private static void echo(HttpExchange exchange) throws IOException {
    if (exchange.getRequestURI().getPath().equals("/slow")) {
      SLOW_HAS_BEGUN.complete(null);
      SLOW_MAY_END.join();
    }
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(
          new String(body, StandardCharsets.UTF_8).contains("wrong") ? 401 : 200, 0);
      exchange.getResponseBody().write(body);
    }
  }

  private static HttpRequest.Builder login(String form) {
    return to("/login")
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(form));
  }

  private static HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(
        URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
