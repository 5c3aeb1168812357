package dev.weir.samples.starter.methods;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;

/** The retry that goes with this version of Spring Boot. */
@Retention(RetentionPolicy.RUNTIME)
@Retryable(maxAttempts = 4, backoff = @Backoff(delay = 1))
public @interface FourAttempts {
  /** Turns it on. */
  @EnableRetry(proxyTargetClass = true)
  class Enabled {}
}
