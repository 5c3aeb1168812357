package dev.weir.internal.spring.tomcat;

import java.lang.reflect.Method;
import org.apache.catalina.LifecycleListener;
import org.apache.catalina.valves.RemoteIpValve;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.server.WebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Puts a {@link ForwardedHeaderValve} before each {@link RemoteIpValve} of an embedded Tomcat. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnClass({RemoteIpValve.class, WebServerFactory.class})
public class TomcatConfiguration {
  @Bean
  static BeanPostProcessor weirForwardedHeaderValves() {
    return new Factories();
  }

  /** The factories' types differ between Spring Boot 3 and 4, so a customizer cannot name them. */
  private static final class Factories implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      Method add =
          bean instanceof WebServerFactory
              ? ClassUtils.getMethodIfAvailable(
                  bean.getClass(), "addContextLifecycleListeners", LifecycleListener[].class)
              : null;
      if (add != null) {
        LifecycleListener[] listeners = {ForwardedHeaderValve::install};
        ReflectionUtils.invokeMethod(add, bean, (Object) listeners);
      }
      return bean;
    }
  }
}
