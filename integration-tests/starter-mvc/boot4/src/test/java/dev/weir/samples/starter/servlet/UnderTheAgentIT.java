package dev.weir.samples.starter.servlet;

import static dev.weir.samples.starter.servlet.Site.allowance;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The starter and the packaged agent in one JVM. */
class UnderTheAgentIT {
  private static final String AGENT = "-javaagent:../../../agent/target/weir-agent.jar";

  @AutoClose static Child jvm;
  static Site site;

  @Import({Shop.class, Reports.class, Decisions.class, Retrying.class})
  static class Application {
    public static void main(String[] port) {
      Site.start(
          Application.class,
          """
          features=Observation|Metrics|SimpleMetricsExport|CompositeMeterRegistry
          app.rate=3/h
          weir.http.refusal.body=The starter says no to {limit}
          weir.http.refusal.content-type=text/plain
          server.port=%s
          """
              .formatted(port[0]));
      System.out.println("ready");
    }
  }

  @RestController
  static class Reports {
    @GetMapping("/bean")
    @RateLimit(value = "${app.rate}", name = "bean")
    public String bean() {
      return "report";
    }

    @GetMapping("/self")
    public String self() {
      return selfCalled();
    }

    @GetMapping("/mistaken")
    public String mistaken() {
      try {
        return Exporter.export();
      } catch (IllegalStateException e) {
        return e.getMessage();
      }
    }

    @GetMapping("/private")
    public String viaPrivate() {
      return hidden();
    }

    @RateLimit(value = "${app.rate}", name = "self")
    public String selfCalled() {
      return "report";
    }

    @RateLimit(value = "${app.rate}", name = "private")
    private String hidden() {
      return "report";
    }
  }

  /** No bean, so start-up cannot find its mistake. */
  static class Exporter {
    @RateLimit("2/fortnight")
    static String export() {
      return "exported";
    }
  }

  @RestController
  record Decisions(MeterRegistry meters) {
    @GetMapping("/decisions/{limit}/{outcome}")
    String count(@PathVariable("limit") String limit, @PathVariable("outcome") String outcome) {
      Meter meter = meters.get("weir.decisions").tags("limit", limit, "outcome", outcome).meter();
      return "" + meter.measure().iterator().next().getValue();
    }
  }

  @BeforeAll
  static void start() {
    String port = "" + Ports.free();
    jvm = Child.java(List.of(AGENT), Application.class, port);
    jvm.await("the server is ready", () -> jvm.out().contains("ready"));
    site = new Site(null, port);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bean", "self", "private"})
  void aCallIsChargedOnceAndShowsInMicrometer(String limit) {
    assertThat(allowance(site.get("/" + limit))).isEqualTo("2 of 3");
    assertThat(site.statuses(3, "/" + limit)).containsExactly(200, 200, 429);

    assertThat(site.get("/decisions/" + limit + "/allowed").body()).isEqualTo("3.0");
    assertThat(site.get("/decisions/" + limit + "/refused").body()).isEqualTo("1.0");
  }

  @ParameterizedTest
  @CsvSource({
    "/wrapped, 429, The starter says no to stock",
    "/callable, 429, The starter says no to stock",
    "/local-catch-all, 429, The starter says no to stock",
    "/locally-handled, 418, stock",
    "/advised, 418, advice"
  })
  void aRefusalIsTheStartersUnlessAHandlerNamesIt(String path, int status, String body) {
    assertThat(site.statuses(1, path, "X-Client", path)).containsExactly(200);

    HttpResponse<String> refused = site.get(path, "X-Client", path, "X-Catch-All", "yes");

    assertThat(refused.statusCode()).isEqualTo(status);
    assertThat(refused.body()).isEqualTo(body);
  }

  @ParameterizedTest
  @CsvSource({"mono, 429", "async, 503"})
  void eachAttemptIsChargedOnce(String page, int status) {
    for (String client : List.of("ann-" + page, "bob-" + page)) {
      assertThat(Retrying.outcome(site, page, client)).isEqualTo(status + " after 2 attempts");
    }
  }

  @Test
  void aMistakeOutsideAnyBeanFailsTheCall() {
    assertThat(site.get("/mistaken").body()).contains("Exporter#export may not run", "fortnight");
  }

  @AfterAll
  static void neitherPlaceholdersNorPrivateMethodsHaveCausedAComplaint() {
    assertThat((jvm.out() + jvm.err()).replaceAll(".*fortnight.*", ""))
        .doesNotContain("ERROR", "does not enforce", "app.rate");
  }
}
