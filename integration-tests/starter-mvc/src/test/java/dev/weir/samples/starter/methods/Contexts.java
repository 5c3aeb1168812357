package dev.weir.samples.starter.methods;

import dev.weir.annotation.RateLimitExceededException;
import dev.weir.spring.WeirAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Small applications with the starter and no server. */
final class Contexts {
  static final int TRIES = 6;

  private Contexts() {}

  static ApplicationContextRunner with(Class<?>... beans) {
    ApplicationContextRunner runner =
        new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class));
    for (Class<?> bean : beans) {
      runner = runner.withBean(bean.getSimpleName(), bean);
    }
    return runner;
  }

  /** How many of {@link #TRIES} calls pass. */
  static int admitted(Runnable call) {
    int passed = 0;
    for (int i = 0; i < TRIES; i++) {
      try {
        call.run();
        passed++;
      } catch (RateLimitExceededException refused) {
        // It is not counted.
      }
    }
    return passed;
  }
}
