package dev.weir.internal.spring.reactive;

import dev.weir.internal.spring.method.Resubscriptions;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Flux;

/** Follows the publishers of an application that has Reactor, whichever server it has, if any. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(Flux.class)
public class ReactorConfiguration {
  @Bean
  Resubscriptions weirResubscriptions() {
    Map<Class<?>, Optional<Resubscriptions.OfType>> known = new ConcurrentHashMap<>();
    return declared -> known.computeIfAbsent(declared, PublisherPermit::forType).orElse(null);
  }
}
