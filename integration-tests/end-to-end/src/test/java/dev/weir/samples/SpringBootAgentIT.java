package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.SpringBoot;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The annotated Spring Boot sample, with the agent's flag and nothing else. */
class SpringBootAgentIT {
  @AutoClose static Server server;

  @BeforeAll
  static void start() {
    server = SpringBoot.start(new Jvm().agent(), Project.BOOT_JAR);
  }

  @Test
  void theAgentSaysWhereItCounts() {
    assertThat(server.console()).contains("counting in memory");
  }

  @Test
  void aRefusalInAControllerIsTheFiltersOwn429() {
    Request search = server.get("/search?text=buoy");

    assertThat(search.send().body()).isEqualTo("[\"buoy\"]");
    assertThat(search.statuses(4)).containsOnly(200);
    Response refused = search.send();
    assertThat(refused.refusedBy()).matches("method-[0-9a-f]+");
    assertThat(refused.allowance()).isEqualTo("0 of 5");
    assertThat(server.console()).doesNotContain("RateLimitExceededException");
  }

  @Test
  void anArgumentCanBeTheKey() {
    Request alice = server.post("/users/alice/password-reset");

    assertThat(alice.statuses(3)).containsOnly(200);
    assertThat(alice.send().refusedBy()).isEqualTo("password-reset");
    assertThat(server.post("/users/bob/password-reset").send().status()).isEqualTo(200);
  }

  @Test
  void aHeaderCanBeTheKeyAndACallCanCostSeveralPermits() {
    assertThat(server.get("/export").apiKey("alice").statuses(3)).containsExactly(200, 200, 429);
    assertThat(server.get("/export").apiKey("bob").send().status()).isEqualTo(200);
  }

  @Test
  void anAdmittedCallIsToldWhatIsLeft() {
    assertThat(server.get("/export").apiKey("carol").send().allowance()).isEqualTo("6 of 10");
  }

  @Test
  void aMethodWithoutTheAnnotationIsLeftAlone() {
    Request products = server.get("/products");

    assertThat(products.statuses(10)).containsOnly(200);
    assertThat(products.send().hasRateLimitHeaders()).isFalse();
  }
}
