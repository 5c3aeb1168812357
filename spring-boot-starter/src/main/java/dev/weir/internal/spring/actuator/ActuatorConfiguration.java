package dev.weir.internal.spring.actuator;

import dev.weir.Weir;
import dev.weir.micrometer.WeirMetrics;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Shows Weir in the Actuator. */
@Configuration(proxyBeanMethods = false)
@Import({Boot3Health.class, Boot4Health.class})
public class ActuatorConfiguration {
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
  static class Meters {
    @Bean
    @ConditionalOnMissingBean
    WeirMetrics weirMeterBinder(Weir weir) {
      return new WeirMetrics(weir);
    }
  }
}
