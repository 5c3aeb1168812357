package dev.weir.internal.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.store.connection.RedisSource;
import dev.weir.internal.support.BundledLogging;
import dev.weir.testkit.Child;
import dev.weir.testkit.HandSetClock;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.event.Level;

class ClockTest {
  private static final Duration PATIENT = Duration.ofSeconds(20);
  private static final long HOUR = 3_600_000;
  private static final List<PermitRequest> ONE_AN_HOUR =
      List.of(
          new PermitRequest(
              LimitSpec.of("api", new Rate(Algorithm.SLIDING_WINDOW, 1, HOUR)), "a", 1));

  private final HandSetClock clock = new HandSetClock();

  @Test
  void theCallersClockDoesNotCountWhereRedisTellsTheTime() {
    try (RedisServer redis = RedisServer.start();
        RedisStore store = connect(redis)) {
      assertThat(acquire(store).fits()).isTrue();
      clock.advance(2 * HOUR);
      assertThat(acquire(store).fits()).isFalse();
      assertThat(store.clockWarning()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--rename-command,TIME,", "--user,default,on,nopass,~*,+@all,-time"})
  void theCallersClockCountsWhereTimeIsRefused(String options) {
    try (RedisServer redis = RedisServer.start(options.split(",", -1));
        RedisStore store = connect(redis)) {
      assertThat(acquire(store)).matches(first -> first.fits() && first.at() == clock.millis());
      clock.advance(HOUR - 1);
      assertThat(acquire(store).fits()).isFalse();
      clock.advance(1);
      assertThat(acquire(store).fits()).isTrue();
      assertThat(store.clockWarning().orElseThrow()).contains("does not let scripts call TIME");
    }
  }

  @Test
  void aRefusalOfTimeIsLoggedOnce() {
    List<String> logging = List.of("-Dslf4j.provider=" + ToStandardError.class.getName());
    try (RedisServer redis = RedisServer.start("--rename-command", "TIME", "");
        Child program = Child.java(logging, ThreeDecisions.class, redis.url())) {
      assertThat(program.exitCode()).isZero();
      assertThat(program.err()).containsOnlyOnce("does not let scripts call TIME");
    }
  }

  public static final class ToStandardError extends BundledLogging {
    @Override
    protected void write(Level level, String message, Throwable cause) {
      System.err.println(message);
    }
  }

  static final class ThreeDecisions {
    public static void main(String[] arguments) {
      RedisSource source = StoreSettings.servers(arguments[0]);
      try (RedisStore store = new RedisStore(source, "weir", "", PATIENT, new HandSetClock())) {
        IntStream.range(0, 3).forEach(i -> acquire(store));
      }
    }
  }

  private RedisStore connect(RedisServer redis) {
    return new RedisStore(StoreSettings.servers(redis.url()), "weir", "", PATIENT, clock);
  }

  private static LimitResult acquire(RedisStore store) {
    long deadline = store.deadlines().next();
    return store.decide(Action.ACQUIRE, ONE_AN_HOUR, deadline).join().get(0);
  }
}
