package dev.weir.samples.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Container;
import dev.weir.samples.scenario.Installation.Door;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The scenario under the bundled filter alone. */
@ParameterizedClass
@MethodSource("installations")
class FilterScenarioIT extends HttpScenario {
  static Stream<Installation> installations() {
    return Stream.of(Container.values()).map(container -> new Installation(container, Door.FILTER));
  }

  @Test
  void theFilterWarnsThatItCannotLimitMethods() {
    assertThat(get("/report").apiKey("unlimited").statuses(2)).containsOnly(200);
    assertThat(server.console()).contains("does not enforce limit \"report\" on its methods");
  }
}
