package dev.weir.samples.starter.methods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import io.github.resilience4j.common.retry.configuration.CommonRetryConfigurationProperties.InstanceProperties;
import io.github.resilience4j.retry.annotation.Retry;
import io.github.resilience4j.spring6.retry.configure.RetryConfiguration;
import io.github.resilience4j.spring6.retry.configure.RetryConfigurationProperties;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Import;

/** A retry that is an aspect. */
class Resilience4jIT {
  @EnableAspectJAutoProxy
  @Import(RetryConfiguration.class)
  static class Retries {
    @Bean
    RetryConfigurationProperties retryProperties() {
      RetryConfigurationProperties properties = new RetryConfigurationProperties();
      properties
          .getInstances()
          .put(
              "partner",
              new InstanceProperties().setMaxAttempts(4).setWaitDuration(Duration.ofMillis(1)));
      return properties;
    }
  }

  static class Partner {
    @Retry(name = "partner")
    @RateLimit(value = "6/h", outbound = true)
    public void send(AtomicInteger sent) {
      sent.incrementAndGet();
      throw new IllegalStateException("the partner is down");
    }
  }

  @Test
  void eachAttemptAtAnOutboundLimitIsCharged() {
    Contexts.with(Retries.class, Partner.class)
        .run(
            context -> {
              Partner partner = context.getBean(Partner.class);
              AtomicInteger sent = new AtomicInteger();

              assertThatThrownBy(() -> partner.send(sent)).hasMessage("the partner is down");
              assertThatThrownBy(() -> partner.send(sent))
                  .isInstanceOf(RateLimitExceededException.class);
              assertThat(sent).hasValue(6);
            });
  }
}
