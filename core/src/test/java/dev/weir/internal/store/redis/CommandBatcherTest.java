package dev.weir.internal.store.redis;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.store.connection.RedisAddress;
import dev.weir.internal.store.connection.RedissonFactory;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CommandBatcherTest {
  private static final Duration PATIENT = ofMinutes(1);
  private static final LimitSpec BUDGET =
      LimitSpec.of("api", new Rate(Algorithm.FIXED_WINDOW, 5, 3_600_000));

  @AutoClose private final RedisServer redis = RedisServer.start();

  @AutoClose
  private final RedisStore store =
      new RedisStore(
          new RedissonFactory(RedisAddress.parse(redis.url())),
          "w",
          "",
          PATIENT,
          InstantSource.system());

  @Test
  void aDecisionWhoseDeadlinePassesWhileItWaitsIsNotSent() {
    redis.call("CLIENT", "PAUSE", PATIENT.toMillis(), "WRITE");
    // These are more than can be in flight at once.
    IntStream.range(0, 2_500).forEach(i -> acquire("first", PATIENT));
    Await.until(
        "the first is in flight",
        () -> redis.call("INFO", "clients").text().contains("blocked_clients:1"));
    CompletableFuture<?> late = acquire("late", Duration.ofMillis(50));
    CompletableFuture<?> last = acquire("last", PATIENT);
    Await.until("its deadline passes", late::isDone);
    redis.call("CLIENT", "UNPAUSE");

    last.join();
    assertThat(late.handle((answer, why) -> ((RedisUnavailableException) why).mayHaveRun()).join())
        .isFalse();
    assertThat(redis.call("DBSIZE").number()).isEqualTo(2);
  }

  private CompletableFuture<?> acquire(String key, Duration timeout) {
    long deadline = store.deadlines().now() + timeout.toNanos();
    return store.decide(Action.ACQUIRE, List.of(new PermitRequest(BUDGET, key, 1)), deadline);
  }
}
