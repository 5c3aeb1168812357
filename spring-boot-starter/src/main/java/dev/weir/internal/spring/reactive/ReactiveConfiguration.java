package dev.weir.internal.spring.reactive;

import dev.weir.Weir;
import dev.weir.internal.spring.method.GuardedMethods;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.web.reactive.DispatcherHandler;

/** Limits the requests of WebFlux, and the methods that they call. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
@ConditionalOnClass(DispatcherHandler.class)
public class ReactiveConfiguration {
  @Bean
  CurrentRequest weirCurrentRequest() {
    return new CurrentRequest();
  }

  @Bean
  ReactiveInvoker weirReactiveInvoker(CurrentRequest current) {
    return new ReactiveInvoker(current);
  }

  @Bean
  ExchangeEnd weirExchangeEnd() {
    return new ExchangeEnd();
  }

  /** It is never lazy, or start-up would report that nothing hands the limits requests. */
  @Bean
  @Lazy(false)
  LimitingWebFilter weirWebFilterBeforeAuthentication(
      Environment environment,
      Weir weir,
      CurrentRequest current,
      ObjectProvider<ServerCodecConfigurer> codecs) {
    return new LimitingWebFilter(
        LimitingWebFilter.BEFORE_SECURITY, environment, weir, current, orUsual(codecs));
  }

  /**
   * The application's filters without an order come first, since their beans are declared first.
   */
  @Bean
  LimitingWebFilter weirWebFilterAfterAuthentication(
      Environment environment,
      Weir weir,
      CurrentRequest current,
      ObjectProvider<ServerCodecConfigurer> codecs) {
    return new LimitingWebFilter(
        Ordered.LOWEST_PRECEDENCE, environment, weir, current, orUsual(codecs));
  }

  @Bean
  LimitingHandlerAdapter weirHandlerAdapter(
      Weir weir,
      GuardedMethods guards,
      ReactiveInvoker invoker,
      CurrentRequest current,
      ConfigurableApplicationContext context) {
    return new LimitingHandlerAdapter(
        new PlainHandlers(guards, invoker, current, new HandlerAdapters(context)),
        new ThrownRefusals(weir.guard(), context));
  }

  @Bean
  ThrownRefusals.PassOn weirRefusalAdvice() {
    return new ThrownRefusals.PassOn();
  }

  private static ServerCodecConfigurer orUsual(ObjectProvider<ServerCodecConfigurer> bean) {
    return bean.getIfUnique(ServerCodecConfigurer::create);
  }
}
