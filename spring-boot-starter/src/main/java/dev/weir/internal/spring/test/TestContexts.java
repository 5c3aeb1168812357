package dev.weir.internal.spring.test;

import dev.weir.internal.spring.config.WeirConfiguration;
import java.util.List;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/** Marks each test's context, so that its Weir keeps off the application's Redis and admin port. */
final class TestContexts implements ContextCustomizerFactory {
  @Override
  public ContextCustomizer createContextCustomizer(
      Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
    return new Marker();
  }

  /** All are equal, or tests could no longer share a context. */
  private record Marker() implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
      context.getBeanFactory().registerSingleton(WeirConfiguration.TEST_MARKER, this);
    }
  }
}
