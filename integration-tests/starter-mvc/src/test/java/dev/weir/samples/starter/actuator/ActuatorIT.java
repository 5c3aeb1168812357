package dev.weir.samples.starter.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.weir.Weir;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.ThrowingSupplier;

class ActuatorIT {
  private static final String HEALTH = "Weir|HealthContributor|HealthContributorRegistry";
  private static final String ENDPOINT =
      "DispatcherServlet|WebMvc|Jackson|HttpMessageConverters|ManagementContext"
          + "|ServletManagementContext|Endpoint|WebEndpoint|HealthEndpoint"
          + "|WebMvcHealthEndpointExtension|Metrics|SimpleMetricsExport|CompositeMeterRegistry";

  @Test
  void healthAndMetersShowEachTroubleWhileTheApplicationStaysUp(@TempDir Path directory)
      throws Exception {
    try (RedisServer redis = RedisServer.start("--requirepass", "hunter2")) {
      Path rules =
          Files.writeString(
              directory.resolve("weir.yaml"),
              """
              store: {redis: "redis://:hunter2@127.0.0.1:%d", timeout: 5s}
              limits:
                api: {rate: 1/day}
                reports: {methods: com.shop.Reports#export, rate: 1/day}
              """
                  .formatted(redis.port()));

      application(HEALTH + "|" + ENDPOINT)
          .withPropertyValues(
              "weir.config=" + rules, "management.endpoint.health.show-details=always")
          .run(
              context -> {
                MockMvcTester mvc = MockMvcTester.from(context);
                Weir weir = context.getBean(Weir.class);
                Await.until("Redis is connected", () -> !weir.status().inOutage());
                assertThat(details(mvc))
                    .containsEntry("outage", false)
                    .containsEntry("limits", List.of("api", "reports"))
                    .doesNotContainKey("rejectedRules");
                assertThat(details(mvc).get("store")).asString().contains(":" + redis.port());
                assertThat(details(mvc).get("unappliedLimits")).asString().contains("reports");
                assertMeters(weir, context.getBean(MeterRegistry.class));

                Files.writeString(rules, "limits: {api: {rate: 1/fortnight}}");
                redis.close();

                Await.until(
                    "the outage and the rejected file show",
                    () -> {
                      weir.limiter("api").tryAcquire("caller " + System.nanoTime());
                      Map<String, Object> details = details(mvc);
                      return details.get("outage").equals(true)
                          && details.containsKey("rejectedRules");
                    });
                assertThat(details(mvc).get("rejectedRules")).asString().contains("weir.yaml:1");
              });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"management.health.weir.enabled", "management.health.defaults.enabled"})
  void theHealthComponentCanBeTurnedOff(String property) {
    application(HEALTH).run(context -> assertThat(context).hasBean("weirHealthIndicator"));
    application(HEALTH)
        .withPropertyValues(property + "=false")
        .run(context -> assertThat(context).doesNotHaveBean("weirHealthIndicator"));
  }

  private static void assertMeters(Weir weir, MeterRegistry registry) {
    weir.limiter("api").tryAcquire("alice");
    weir.limiter("api").tryAcquire("alice");

    assertThat(
            registry
                .get("weir.decisions")
                .tags("limit", "api", "outcome", "refused")
                .functionCounter()
                .count())
        .isOne();
    assertThat(registry.getMeters())
        .filteredOn(meter -> meter.getId().getName().startsWith("weir."))
        .allSatisfy(meter -> assertThat(meter.getId().getDescription()).isNotBlank());
  }

  /** Also checks that the application is up, and that no password shows. */
  private static Map<String, Object> details(MockMvcTester mvc) {
    MvcTestResult health = mvc.get().uri("/actuator/health").exchange();
    assertThat(health).hasStatusOk();
    String json = ThrowingSupplier.of(health.getResponse()::getContentAsString).get();
    assertThat(json).doesNotContain("hunter2");
    assertThat(JsonPath.<String>read(json, "$.components.weir.status")).isEqualTo("UP");
    return JsonPath.read(json, "$.components.weir.details");
  }

  /** Finds auto-configurations by name, since Spring Boot has moved them between its versions. */
  private static WebApplicationContextRunner application(String names) {
    return new WebApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                    .filter(name -> name.matches(".*\\.(" + names + ")AutoConfiguration"))
                    .map(name -> ClassUtils.resolveClassName(name, null))
                    .toArray(Class<?>[]::new)));
  }
}
