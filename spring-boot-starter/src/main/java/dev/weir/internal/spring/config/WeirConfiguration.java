package dev.weir.internal.spring.config;

import dev.weir.Weir;
import java.util.Map;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Starts the Weir, unless the application has one of its own. */
@Configuration(proxyBeanMethods = false)
public class WeirConfiguration {
  /** The name of the starter's own Weir. It may be made at any time, so it needs no other bean. */
  public static final String BEAN = "dev.weir.Weir";

  @Bean(BEAN)
  @ConditionalOnMissingBean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static Weir weir(Environment environment) {
    Map<String, Object> settings =
        Binder.get(environment)
            .bind("weir", Bindable.mapOf(String.class, Object.class))
            .orElse(Map.of());
    return Weir.builder().rules("weir", settings).build();
  }
}
