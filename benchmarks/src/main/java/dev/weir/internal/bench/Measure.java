package dev.weir.internal.bench;

import java.util.function.ToDoubleFunction;

/** A figure by which contenders are compared. Each is a score of which more is better. */
enum Measure {
  RATE("rate", Trial::perSecond),
  MEDIAN("median", trial -> 1.0 / trial.latencies().getValueAtPercentile(50)),
  P99("p99", trial -> 1.0 / trial.latencies().getValueAtPercentile(99)),
  JVM_CPU("JVM CPU", trial -> trial.decisions() / trial.usage().jvmSeconds());

  private final String label;

  @SuppressWarnings("ImmutableEnumChecker") // the functions have no state
  private final ToDoubleFunction<Trial> score;

  Measure(String label, ToDoubleFunction<Trial> score) {
    this.label = label;
    this.score = score;
  }

  double score(Trial trial) {
    return score.applyAsDouble(trial);
  }

  @Override
  public String toString() {
    return label;
  }
}
