package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.WireMockStandalone;
import dev.weir.testkit.http.Request;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program that knows nothing of Weir, and has moved the servlet API to a package of its own. */
class WireMockServerIT {
  private static final String RULES =
      """
      limits:
        orders:
          http: GET /orders/**
          rate: 2/h
          algorithm: fixed-window
          key: header:X-Api-Key
        each-url:
          methods: com.github.tomakehurst.wiremock.core.StubServer#serveStubFor
          rate: 4/h
          algorithm: fixed-window
          key: arg:0.request.url
      """;
  private static final String STUB =
      """
      {"request": {"method": "ANY"}, "response": {"body": "stubbed"}}
      """;

  @AutoClose static Server server;

  @BeforeAll
  static void start(@TempDir Path root) throws IOException, URISyntaxException {
    Files.writeString(Files.createDirectory(root.resolve("mappings")).resolve("any.json"), STUB);
    Path rules = Files.writeString(root.resolve("weir.yaml"), RULES);
    server = WireMockStandalone.start(new Jvm().agent(rules), root);
  }

  @Test
  void anHttpRuleLimitsEachClient() {
    Request alice = server.get("/orders/1").apiKey("alice");

    assertThat(alice.statuses(2)).containsExactly(200, 200);
    assertThat(alice.send().refusedBy()).isEqualTo("orders");
    assertThat(server.get("/orders/2").apiKey("bob").send().body()).isEqualTo("stubbed");
  }

  @Test
  void aMethodsRuleLimitsEveryImplementationByAPropertyOfItsArgument() {
    assertThat(server.get("/first").statuses(4)).containsOnly(200);
    assertThat(server.get("/first").send().refusedBy()).isEqualTo("each-url");
    assertThat(server.get("/second").send().allowance()).isEqualTo("3 of 4");
  }

  @Test
  void whatNoRuleNamesIsLeftAlone() {
    assertThat(server.get("/__admin/health").statuses(6)).containsOnly(200);
    assertThat(server.get("/__admin/health").send().hasRateLimitHeaders()).isFalse();
  }
}
