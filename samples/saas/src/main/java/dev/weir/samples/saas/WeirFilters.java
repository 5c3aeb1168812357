package dev.weir.samples.saas;

import dev.weir.Weir;
import dev.weir.servlet.RateLimitFilter;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;

/** Installs the filter, given {@code --rules=FILE}. Under the agent none of this is needed. */
@Configuration
@ConditionalOnProperty("rules")
class WeirFilters {
  @Bean
  Weir weir(@Value("${rules}") String rules) {
    return Weir.load(Path.of(rules));
  }

  /** Spring Security answers a login itself, so only a filter before it sees one. */
  @Bean
  FilterRegistrationBean<RateLimitFilter> loginLimits(Weir weir) {
    var registration = new FilterRegistrationBean<>(new RateLimitFilter(weir));
    registration.addUrlPatterns("/login");
    registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 1);
    return registration;
  }

  /** Stands last, where the user and the plan are known. */
  @Bean
  RateLimitFilter apiLimits(Weir weir) {
    return new RateLimitFilter(weir);
  }
}
