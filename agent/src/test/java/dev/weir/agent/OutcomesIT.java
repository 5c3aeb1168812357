package dev.weir.agent;

import static dev.weir.agent.Attempts.ALL;
import static dev.weir.agent.Attempts.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The limits in src/test/resources/weir.yaml that count only exceptions. */
class OutcomesIT {
  @RateLimit(name = "failed-calls")
  void call(RuntimeException failure) {
    if (failure != null) {
      throw failure;
    }
  }

  @Test
  void onlyCallsThatThrowTheNamedExceptionStayCharged() {
    RuntimeException counted = new IllegalStateException();
    RuntimeException other = new ArithmeticException();
    assertThatThrownBy(() -> call(counted)).isSameAs(counted);
    assertThatThrownBy(() -> call(other)).isSameAs(other);
    assertThat(admitted(() -> call(null))).isEqualTo(ALL);

    assertThatThrownBy(() -> call(counted)).isSameAs(counted);

    assertThat(admitted(() -> call(null))).isZero();
  }

  @RateLimit(name = "failed-futures")
  CompletableFuture<String> start(CompletableFuture<String> work) {
    return work;
  }

  @Test
  void aFutureHoldsItsChargeUntilItEndsAndKeepsItIfItFails() {
    Runnable succeed = () -> start(CompletableFuture.completedFuture("done")).join();
    CompletableFuture<String> good = new CompletableFuture<>();
    CompletableFuture<String> bad = new CompletableFuture<>();
    assertThat(start(good)).isSameAs(good);
    assertThat(start(bad.thenApply(String::strip))).isNotDone();
    // One attempt is enough, since each waits for the two in flight before it is refused.
    assertThatThrownBy(succeed::run).isInstanceOf(RateLimitExceededException.class);

    good.complete("done");
    bad.completeExceptionally(new IOException());
    assertThat(admitted(succeed)).isEqualTo(ALL);

    assertThat(start(CompletableFuture.failedFuture(new IOException()))).isCompletedExceptionally();
    assertThat(admitted(succeed)).isZero();
  }
}
