package dev.weir.benchmarks;

import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitAgent;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One limit in memory, by annotation and by hand. The difference is what the agent adds. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(2)
public class AnnotatedCall {
  private static final long PERMITS = 1_000_000_000_000L;

  private final Weir weir = Weir.inMemory();
  private final RateLimiter limiter =
      weir.limiter("search", Limit.rollingWindow(PERMITS, Duration.ofMinutes(1)));

  @SuppressWarnings("FieldCanBeFinal") // a constant would be folded away
  private String user = "alice";

  /** Without the agent the annotated call would be free. */
  @Setup
  public void requireAgent() {
    if (!RateLimitAgent.isActive()) {
      throw new IllegalStateException("the agent is missing; run scripts/bench agent-call");
    }
  }

  /** Stops the limiter's threads. */
  @TearDown
  public void close() {
    weir.close();
  }

  /** The limiter's own cost. */
  @Benchmark
  public int byHand() {
    return limiter.tryAcquire(user).allowed() ? user.length() : 0;
  }

  /** The limiter's cost and the agent's. */
  @Benchmark
  public int annotated() {
    return search(user);
  }

  @RateLimit(value = PERMITS + "/min", key = "arg:0")
  private int search(String caller) {
    return caller.length();
  }
}
