package dev.weir.internal.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.config.yaml.RulesException;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterConfigReaderTest {
  private static final String RULES =
      """
      store:
        redis: redis://127.0.0.1:7001
      limits:
        pages: {http: /**, rate: 1/h}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rte=5/s                            | did you mean "rate"
          rate=5/s config=/WEB-INF/weir.yaml | either config or rate
          key=global                         | key goes with init-param rate
          algorithm=fixed-window             | algorithm goes with init-param rate
          rate=[5/s,-1/h]                    | init-param rate
          rate=[5/s,9/h                      | close the bracket
          rate=5/0s                          | init-param rate
          rate=5/s key=arg:0                 | a key for methods
          rate=5/s redis=http://127.0.0.1    | init-param redis
          rate=${RATE}                       | RATE is not set
          config=classpath:absent.yaml       | found no classpath:absent.yaml
          """)
  void aMistakeInTheInitParamsNamesTheFilterAndTheCause(String params, String cause) {
    assertThatThrownBy(() -> deployment(params).read(Map.of()))
        .isInstanceOf(RulesException.class)
        .hasMessageContainingAll("filter throttle", cause);
  }

  @Test
  void ratesAndKeysMayBeListsAsInTheFile() {
    FilterConfigReader.Settings settings =
        deployment("rate=[5/s,9/h] key=[header:X-Org,ip]").read(Map.of());

    assertThat(settings.configuration().rules().require("throttle").definition())
        .isEqualTo("throttle [5/s rolling-window, 9/h rolling-window] by [header:X-Org, ip]");
  }

  @Test
  void aFileThatTheRateParamPassesOverCannotFailTheDeployment() {
    FilterConfigReader deployment =
        new FilterConfigReader(
            "throttle",
            "/shop",
            Map.of("rate", "5/s"),
            path -> new ByteArrayInputStream(new byte[2 << 20]),
            FilterConfigReaderTest.class.getClassLoader());

    assertThat(deployment.read(Map.of()).configuration().rules().named("throttle")).isPresent();
  }

  @Test
  void theRedisParamComesBeforeTheFilesAndKeepsItsLimits() {
    FilterConfigReader.Settings settings =
        deployment("redis=redis://127.0.0.1:7002").read(Map.of());

    assertThat(settings.overrides().orElse(settings.configuration().store()).toString())
        .contains(":7002");
    assertThat(settings.configuration().rules().named("pages")).isPresent();
  }

  @Test
  void anEmptyRedisParamLeavesTheChoiceToTheFile() {
    FilterConfigReader.Settings settings = deployment("redis=${URL:-}").read(Map.of());

    assertThat(settings.overrides().orElse(settings.configuration().store()).toString())
        .contains(":7001");
  }

  @Test
  void aFilterThatWasHandedItsWeirRejectsParamsItWouldIgnore() {
    assertThatThrownBy(deployment("rate=5/s")::requireNoParams)
        .hasMessageContainingAll("filter throttle", "[rate]", "rules file");
  }

  private static FilterConfigReader deployment(String params) {
    return new FilterConfigReader(
        "throttle",
        "/shop",
        Arrays.stream(params.split(" "))
            .map(param -> param.split("=", 2))
            .collect(Collectors.toMap(param -> param[0], param -> param[1])),
        path ->
            path.equals("/WEB-INF/weir.yaml")
                ? new ByteArrayInputStream(RULES.getBytes(UTF_8))
                : null,
        FilterConfigReaderTest.class.getClassLoader());
  }
}
