package dev.weir.internal.bench;

import dev.weir.Weir;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One decision in memory, for a key drawn at random. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls open
public class KeyedDecision {
  @Param public LocalLimiter limiter;

  @Param("10000")
  public int keys;

  private final Weir weir = Weir.inMemory();
  private Function<String, Object> decider;
  private String[] names;

  /** Makes every key's state beforehand, so that its creation is not timed. */
  @Setup
  public void open() {
    decider = limiter.open(weir);
    names = IntStream.range(0, keys).mapToObj(KeyedDecision::key).toArray(String[]::new);
    for (String name : names) {
      Objects.requireNonNull(decider.apply(name));
    }
  }

  /** Stops the limiter's threads. */
  @TearDown
  public void close() {
    weir.close();
  }

  /** Finds the key's state and takes a permit. */
  @Benchmark
  public Object decide() {
    return decider.apply(names[ThreadLocalRandom.current().nextInt(names.length)]);
  }

  static String key(int number) {
    return "user-" + number;
  }
}
