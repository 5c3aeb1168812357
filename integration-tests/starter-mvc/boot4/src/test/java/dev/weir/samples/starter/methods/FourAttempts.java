package dev.weir.samples.starter.methods;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;

/** The retry that goes with this version of Spring Boot. */
@Retention(RetentionPolicy.RUNTIME)
@Retryable(maxRetries = 3, delay = 1)
public @interface FourAttempts {
  /** Turns it on. */
  @EnableResilientMethods(proxyTargetClass = true)
  class Enabled {}
}
