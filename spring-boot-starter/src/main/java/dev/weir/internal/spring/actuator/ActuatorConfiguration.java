package dev.weir.internal.spring.actuator;

import org.springframework.context.annotation.Configuration;

/** Shows Weir in the Actuator. */
@Configuration(proxyBeanMethods = false)
public class ActuatorConfiguration {}
