package dev.weir.samples.starter.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.http.NamedHost;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import dev.weir.testkit.http.ValueContract;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** WebFlux with the counts in memory. */
class InMemoryIT extends MethodScenario implements ValueContract {
  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    start(
        folder,
        "",
        "",
        "server.http2.enabled=true",
        "management.server.port=0",
        "management.server.address=127.0.0.1");
  }

  @AfterAll
  void stop() {
    context.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/limited/service", "/caught/plain"})
  void aPlainServiceKnowsItsRequestAndIsRefusedWithA429(String path) {
    assertThat(get(path).apiKey(path).send().allowance()).isEqualTo("0 of 1");
    assertThat(get(path).apiKey(path).send().refusedBy()).isEqualTo("plain-service");
  }

  @Test
  void theActuatorsOwnPortIsNotLimited() {
    String port = context.getEnvironment().getProperty("local.management.port");
    Request links = new Request("GET", URI.create("http://127.0.0.1:" + port + "/actuator"));

    assertThat(links.statuses(2)).containsOnly(200);
    assertThat(get("/actuator").statuses(2)).containsExactly(404, 429);
  }

  @Test
  void aConditionKnowsTheHostOfAnHttp2Request() throws Exception {
    assertThat(NamedHost.statusOverHttp2(URI.create(baseUrl() + "/contract/host"))).isEqualTo(410);
  }

  @Test
  void anOutboundLimitsRefusalIsA503AndItSendsNoHeaders() {
    assertThat(get("/limited/outbound").send().hasRateLimitHeaders()).isFalse();

    Response refused = get("/limited/outbound").send();
    assertThat(refused.status()).isEqualTo(503);
    assertThat(refused.number("Retry-After")).isPositive();
    assertThat(refused.hasRateLimitHeaders()).isFalse();
  }

  @Test
  void aDecisionNeedsNoOtherThread() {
    assertThat(context.getBean(Reports.class).future("at once")).isCompleted();
  }
}
