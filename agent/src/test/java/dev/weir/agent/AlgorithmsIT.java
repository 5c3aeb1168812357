package dev.weir.agent;

import static dev.weir.agent.Attempts.ALL;
import static dev.weir.agent.Attempts.admitted;
import static dev.weir.annotation.RateLimit.Algorithm.CONCURRENCY;
import static dev.weir.annotation.RateLimit.Algorithm.LEAKY_BUCKET;
import static dev.weir.annotation.RateLimit.Algorithm.TOKEN_BUCKET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.annotation.RateLimit;
import dev.weir.testkit.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Buckets and concurrency, from the annotation. */
class AlgorithmsIT {
  @RateLimit(value = "1/h", key = "global", algorithm = TOKEN_BUCKET, burst = 4)
  void bursty() {}

  @RateLimit(value = "10/s", key = "global", algorithm = LEAKY_BUCKET)
  void paced() {}

  @RateLimit(value = "1/min", key = "global", algorithm = LEAKY_BUCKET, burst = 5, maxWait = "1s")
  void impatient() {}

  @RateLimit(key = "global", algorithm = CONCURRENCY, max = 1)
  void alone(Runnable work) {
    work.run();
  }

  @RateLimit(key = "global", algorithm = CONCURRENCY, max = 1)
  CompletableFuture<String> start(CompletableFuture<String> work) {
    return work;
  }

  @Test
  void aTokenBucketAdmitsItsBurst() {
    assertThat(admitted(this::bursty)).isEqualTo(4);
  }

  @Test
  void aLeakyBucketSpacesCallsAndRefusesThoseThatWouldWaitTooLong() {
    long start = System.nanoTime();
    assertThat(admitted(this::paced)).isEqualTo(ALL);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(850));
    assertThat(admitted(this::impatient)).isOne();
  }

  @Test
  void aPlaceIsHeldUntilTheMethodReturnsOrThrows() {
    Runnable enter = () -> alone(() -> {});
    alone(() -> assertThat(admitted(enter)).isZero());
    assertThatThrownBy(
            () ->
                alone(
                    () -> {
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);
    assertThat(admitted(enter)).isEqualTo(ALL);
  }

  @Test
  void aPlaceIsHeldUntilTheFutureEndsInAnyWay() {
    Runnable enter = () -> start(CompletableFuture.completedFuture("done")).join();
    List<Consumer<CompletableFuture<String>>> endings =
        List.of(
            work -> work.complete("done"),
            work -> work.completeExceptionally(new IOException()),
            work -> work.cancel(true));
    for (Consumer<CompletableFuture<String>> ending : endings) {
      CompletableFuture<String> work = start(new CompletableFuture<>());
      assertThat(admitted(enter)).isZero();
      ending.accept(work);
      Await.until("the place is free", () -> admitted(enter) == ALL);
    }
  }
}
