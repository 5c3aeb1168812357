package dev.weir.samples.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Container;
import dev.weir.samples.scenario.Installation.Door;
import dev.weir.testkit.Await;
import dev.weir.testkit.Jdks;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The scenario under the agent, which adds the {@code methods} rules. */
@ParameterizedClass
@MethodSource("installations")
class AgentScenarioIT extends HttpScenario {
  static List<Installation> installations() {
    List<Installation> all = new ArrayList<>();
    for (Container container : Container.values()) {
      all.add(new Installation(container, Door.AGENT));
      Jdks.atLeast(25).ifPresent(jdk -> all.add(new Installation(container, Door.AGENT, jdk)));
    }
    all.add(new Installation(Container.TOMCAT_9, Door.BOTH));
    all.add(new Installation(Container.SPRING_BOOT_4, Door.BOTH));
    return all.stream().distinct().toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/report",
        "/report/wrapped",
        "/report/in-filter",
        "/to-report/forward",
        "/to-report/include",
        "/to-report/async"
      })
  void aRefusedMethodBecomesA429ForTheCallerOfTheCurrentRequest(String path) {
    Request request = get(path).apiKey(path);

    assertThat(request.send().body()).isEqualTo("report");
    Response refused = request.send();
    assertThat(refused.refusedBy()).isEqualTo("report");
    assertThat(refused.allowance()).isEqualTo("0 of 1");
    assertThat(get(path).apiKey("another at " + path).send().status()).isEqualTo(200);
  }

  @Test
  void aTaskOfAnAsyncContextIsLimitedForTheCallerOfItsRequest() {
    Request request = get("/report/started").apiKey("started");

    assertThat(request.send())
        .extracting(Response::body, Response::allowance)
        .containsExactly("report", "0 of 1");
    assertThat(request.send().body()).isEqualTo("no report");
    assertThat(get("/report/started").apiKey("also started").send().body()).isEqualTo("report");
  }

  @Test
  void aRefusalThatTheApplicationSwallowsIsReported() {
    Request request = get("/report/swallowed").apiKey("swallowed");

    assertThat(request.send().body()).isEqualTo("report");
    assertThat(request.send().body()).isEqualTo("no report");
    Await.until(
        "the agent warns",
        () -> server.console().contains("\"report\" refused a call, but the application caught"));
  }

  @Test
  void aMethodCanBeLimitedByTheAuthenticatedUser() {
    assertThat(get("/statement").user("alice").send().allowance()).isEqualTo("0 of 1");
    assertThat(get("/statement").user("alice").send().refusedBy()).isEqualTo("statement");
    assertThat(get("/statement").user("bob").send().body()).isEqualTo("statement");
  }

  @Test
  void theRefusalReplacesABodyThatWasBegunAndKeepsTheOtherHeaders() {
    Request request = get("/report/begun").apiKey("begun");

    assertThat(request.send().body()).isEqualTo("heading,report");
    Response refused = request.send();
    assertThat(refused.refusedBy()).isEqualTo("report");
    assertThat(refused.header("Access-Control-Allow-Origin")).isEqualTo("*");
    assertThat(refused.headers().allValues("Content-Disposition")).isEmpty();
  }

  @Test
  void aCommittedResponseIsLeftAloneAndTheExceptionGoesOn() {
    assertThat(get("/report").apiKey("late").send().status()).isEqualTo(200);

    assertThat(get("/report/committed").apiKey("late").send())
        .extracting(Response::status, Response::body)
        .containsExactly(200, "sent");
    Await.until(
        "the application's filter has seen the exception",
        () -> get("/last-failure").send().body().equals("RateLimitExceededException"));
  }

  @Test
  void aRefusalAfterStartAsyncLeavesTheConnectionReadyForTheNextRequest() {
    assertThat(get("/report/async-begun").apiKey("async-begun").statuses(4))
        .containsExactly(200, 429, 429, 429);
  }
}
