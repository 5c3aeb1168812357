package dev.weir.internal.bench;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** How JMH times a benchmark in a JVM of its own. */
final class Forks {
  private static final int ITERATIONS = 3;

  /** On two busy cores, the compiler needs about four to finish a whole request's path. */
  private static final int WARM_UPS = 6;

  private Forks() {}

  /** One JVM, whose iterations each take so many milliseconds. */
  static ChainedOptionsBuilder options(String benchmark, int threads, int millis) {
    return new OptionsBuilder()
        .include(benchmark)
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .threads(threads)
        .forks(1)
        .jvmArgsAppend("-XX:+AlwaysPreTouch")
        .warmupIterations(WARM_UPS)
        .warmupTime(TimeValue.milliseconds(millis))
        .measurementIterations(ITERATIONS)
        .measurementTime(TimeValue.milliseconds(millis))
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  /** The time of one call. */
  static double nanos(RunResult result) {
    return result.getPrimaryResult().getScore();
  }

  /** What one call allocates. */
  static double bytes(RunResult result) {
    return Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
        .getScore();
  }
}
