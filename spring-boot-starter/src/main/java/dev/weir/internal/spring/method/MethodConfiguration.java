package dev.weir.internal.spring.method;

import dev.weir.Weir;
import dev.weir.adapter.Coverage;
import dev.weir.annotation.RateLimitAgent;
import dev.weir.internal.spring.config.WeirConfiguration;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/**
 * Limits methods. Its beans are made before most others, so they take the Weir when they need it.
 */
@Configuration(proxyBeanMethods = false)
public class MethodConfiguration {
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static GuardedMethods weirGuardedMethods(
      ConfigurableListableBeanFactory beans, Environment environment) {
    return new GuardedMethods(
        SingletonSupplier.of(() -> beans.getBean(Weir.class))::obtain,
        environment::resolveRequiredPlaceholders);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static Interception weirInterception(
      GuardedMethods guards, ConfigurableListableBeanFactory beans) {
    return new Interception(guards, beans);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static ProxyReach weirProxyReach(GuardedMethods guards) {
    return new ProxyReach(guards);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static LimitedBeans weirLimitedBeans(
      ConfigurableListableBeanFactory beans,
      GuardedMethods guards,
      Interception interception,
      ProxyReach reach) {
    return new LimitedBeans(beans, guards, interception, reach);
  }

  /** It has no order, and so comes after all that have one. */
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static BeanPostProcessor weirLimitsInPlace() {
    return new BeanPostProcessor() {
      @Override
      public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Advised proxy) {
          LimitsAdvisor.arrange(proxy);
        }
        return bean;
      }
    };
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static AotHints weirAotHints() {
    return new AotHints();
  }

  /** Once all beans are there, it is known which limits nothing applies. */
  @Bean
  SmartInitializingSingleton weirCoverage(
      Weir weir,
      Interception interception,
      LimitedBeans beans,
      ProxyReach reach,
      ApplicationContext context) {
    Coverage coverage = weir.coverage();
    interception.takeOverFromAgent(context.getClassLoader());
    return () -> {
      // A test leaves beans out on purpose, or puts mocks in their place.
      boolean inTest = context.containsBean(WeirConfiguration.TEST_MARKER);
      beans.readUnmade();
      if (!inTest) {
        beans.reportMissed();
      }
      coverage.reportUnreached();
      if (!inTest && !RateLimitAgent.isActive()) {
        ClassesWithoutBeans.find(context).stream()
            .filter(type -> !reach.hasSeen(type))
            .forEach(
                type ->
                    coverage.reportUnapplied(
                        "@RateLimit in " + type.getName(),
                        "the class is no bean, so it has no proxy. Make it one, or start the JVM with "
                            + ProxyReach.AGENT));
      }
    };
  }
}
