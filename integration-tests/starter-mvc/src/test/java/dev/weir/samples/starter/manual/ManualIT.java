package dev.weir.samples.starter.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.spring.WeirAutoConfiguration;
import dev.weir.testkit.Manual;
import dev.weir.testkit.Manual.Example;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Each application.yml in the README and the manual. */
class ManualIT {
  static List<Example> examples() {
    return Manual.examples("yaml", "yml").stream()
        .filter(example -> example.text().startsWith("weir:"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anApplicationStartsWithItsLimits(Example example) throws IOException {
    PropertySource<?> properties =
        new YamlPropertySourceLoader()
            .load(example.toString(), new ByteArrayResource(example.text().getBytes(UTF_8)))
            .get(0);

    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))
        .withInitializer(
            context -> context.getEnvironment().getPropertySources().addLast(properties))
        .withPropertyValues("weir.store.redis=")
        .withBean("tenant", Function.class, Function::identity)
        .run(context -> assertThat(context.getBean(Weir.class).status().limits()).isNotEmpty());
  }
}
