package dev.weir.samples.starter.methods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A mistake in an annotation stops start-up, and names the method. */
class MistakesIT {
  static class BadRate {
    @RateLimit("5/fortnight")
    public void work() {}
  }

  static class NoProperty {
    @RateLimit("${app.missing}")
    public void work() {}
  }

  static class NoSuchName {
    @RateLimit(name = "undefined")
    public void work() {}
  }

  static class NoSuchParameter {
    @RateLimit(value = "5/h", key = "arg:fone")
    public void work(String phone) {}
  }

  static class NoSuchPosition {
    @RateLimit(value = "5/h", key = "arg:1")
    public void work(String phone) {}
  }

  record Order(String phone) {}

  static class NoSuchGetter {
    @RateLimit(value = "5/h", key = "arg:order.phoen")
    public void work(Order order) {}
  }

  static class NoSuchResolver {
    @RateLimit(value = "5/h", key = "resolver:tenant")
    public void work() {}
  }

  @RestController
  static class NoSuchVariable {
    @GetMapping("/users/{user}")
    @RateLimit(value = "5/h", key = "path:id")
    public void work() {}
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(BadRate.class, "fortnight"),
        Arguments.of(NoProperty.class, "app.missing"),
        Arguments.of(NoSuchName.class, "undefined"),
        Arguments.of(NoSuchParameter.class, "unknown parameter \"fone\""),
        Arguments.of(NoSuchPosition.class, "has 1 arguments"),
        Arguments.of(NoSuchGetter.class, "unknown property \"phoen\"; did you mean \"phone\"?"),
        Arguments.of(NoSuchResolver.class, "unknown resolver \"tenant\""),
        Arguments.of(NoSuchVariable.class, "path:id needs {id}"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void startUpFails(Class<?> bean, String cause) {
    Contexts.with(bean)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .rootCause()
                    .hasMessageStartingWith("@RateLimit on " + bean.getName() + "#work")
                    .hasMessageContaining(cause));
  }
}
