package dev.weir.internal.spring.servlet;

import dev.weir.Weir;
import dev.weir.internal.spring.config.WeirConfiguration;
import dev.weir.internal.spring.method.ServedRequest;
import dev.weir.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.servlet.FilterRegistration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.handler.MappedInterceptor;

/**
 * Limits the requests of a servlet application. Beans of a type that an application may inject are
 * no candidates for that.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public class ServletConfiguration {
  /** Spring Boot's default, whose constant has moved between its versions. */
  private static final int SECURITY_ORDER = -100;

  @Bean(autowireCandidate = false)
  FilterRegistrationBean<Filter> weirBeforeAuthentication(Weir weir, Environment environment) {
    int security =
        Binder.get(environment)
            .bind("spring.security.filter.order", Integer.class)
            .orElse(SECURITY_ORDER);
    FilterRegistrationBean<Filter> registration =
        new FilterRegistrationBean<>(RateLimitFilter.beforeAuthentication(weir));
    registration.setName("weirBeforeAuthentication");
    // An error page is never limited, but needs the form that Weir has read.
    registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ERROR);
    registration.setOrder(security == Ordered.HIGHEST_PRECEDENCE ? security : security - 1);
    return registration;
  }

  /** Spring reads the annotations of the outer class's methods even without the servlet API. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class LastFilter {
    /**
     * A plain bean, since Spring Boot would put a registration before the application's own filter
     * beans that have no order.
     */
    @Bean(autowireCandidate = false)
    @FilterRegistration(dispatcherTypes = {DispatcherType.REQUEST, DispatcherType.FORWARD})
    Filter weirAfterAuthentication(Weir weir) {
      return RateLimitFilter.afterAuthentication(weir);
    }
  }

  @Bean
  RefusalObservations weirRefusalObservations() {
    return new RefusalObservations();
  }

  @Bean
  ServedRequest.OnThread weirServedRequests() {
    return ServedServletRequest::onThisThread;
  }

  /** Without Spring MVC, a method's refusal comes out to the filters, which answer it. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  @ConditionalOnClass(HandlerExceptionResolver.class)
  static class Mvc {
    @Bean(autowireCandidate = false)
    RefusalResolver weirRefusalResolver(Weir weir, ApplicationContext beans) {
      return new RefusalResolver(weir.guard(), beans);
    }

    @Bean
    @ConditionalOnBean(name = WeirConfiguration.TEST_MARKER)
    MappedInterceptor weirUnfilteredRequests(Weir weir) {
      return new MappedInterceptor(null, new UnfilteredRequests(weir));
    }
  }
}
