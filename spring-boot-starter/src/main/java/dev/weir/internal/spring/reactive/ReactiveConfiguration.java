package dev.weir.internal.spring.reactive;

import org.springframework.context.annotation.Configuration;

/** Limits the requests of WebFlux. */
@Configuration(proxyBeanMethods = false)
public class ReactiveConfiguration {}
