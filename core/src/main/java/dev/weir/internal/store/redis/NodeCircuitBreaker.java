package dev.weir.internal.store.redis;

import static dev.weir.internal.support.Log.LOG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.internal.store.connection.RedisErrorMessages;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether one server is worth asking. After a few failures callers stop waiting for it, and probes
 * in the background find out when it is back, so no request pays for that. It is written only on
 * the I/O thread.
 */
final class NodeCircuitBreaker {
  private static final CircuitBreakerConfig THREE_IN_SIX =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(6)
          .minimumNumberOfCalls(3)
          .failureRateThreshold(50)
          .build();
  private static final IntervalFunction BACK_OFF =
      IntervalFunction.ofExponentialBackoff(Duration.ofMillis(25), 2, Duration.ofSeconds(1));

  private final CircuitBreaker breaker = CircuitBreaker.of("weir", THREE_IN_SIX);
  private final Supplier<String> server;
  private final ScheduledExecutorService loop;
  private volatile @Nullable String outage;
  private volatile boolean retired;
  private boolean probing;

  /** Successes that are still to be recorded, before the last failure is out of the window. */
  private int doubt;

  NodeCircuitBreaker(Supplier<String> server, ScheduledExecutorService loop) {
    this.server = server;
    this.loop = loop;
  }

  /** Why the server is not to be asked, or null if it is. */
  @Nullable String outage() {
    return outage;
  }

  void succeeded() {
    if (outage != null) {
      breaker.transitionToClosedState();
      outage = null;
      doubt = 0;
      LOG.info("Weir is counting in Redis ({}) again", server.get());
    } else if (doubt > 0) {
      doubt--;
      breaker.onSuccess(0, MILLISECONDS);
    }
  }

  void failed(Throwable failure, Supplier<CompletionStage<?>> probe) {
    // Calls that time out together may only mean that this JVM is busy. The probes will tell.
    if (!retired && !probing) {
      record(failure);
      probing = true;
      probeLater(probe, 1);
    }
  }

  /** Ends the probes and the reports. */
  void retire() {
    retired = true;
  }

  private void record(Throwable failure) {
    doubt = THREE_IN_SIX.getSlidingWindowSize();
    breaker.onError(0, MILLISECONDS, failure);
    if (outage == null && breaker.getState() == CircuitBreaker.State.OPEN) {
      outage = RedisErrorMessages.of(failure);
      LOG.warn("Weir lost Redis ({}) and decides without it: {}", server.get(), outage);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a probe schedules the next
  private void probeLater(Supplier<CompletionStage<?>> probe, int attempt) {
    Runnable task =
        () ->
            probe
                .get()
                .whenCompleteAsync((reply, failure) -> probed(failure, probe, attempt), loop);
    loop.schedule(task, BACK_OFF.apply(Math.min(attempt, 10)), MILLISECONDS);
  }

  private void probed(
      @Nullable Throwable failure, Supplier<CompletionStage<?>> probe, int attempt) {
    if (failure == null) {
      probing = false;
      succeeded();
    } else if (!retired) {
      record(failure);
      probeLater(probe, attempt + 1);
    }
  }
}
