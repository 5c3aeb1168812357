package dev.weir.internal.bench;

import java.util.List;
import java.util.stream.IntStream;

/** One contender's score in each round, in the order in which they were run. */
record Rounds(List<Double> scores) {
  double median() {
    double[] sorted = sorted();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  double least() {
    return sorted()[0];
  }

  double most() {
    return sorted()[scores.size() - 1];
  }

  /** The median of the ratios within each round, which a machine that drifts distorts least. */
  double ratioTo(Rounds other) {
    return new Rounds(
            IntStream.range(0, scores.size())
                .mapToObj(round -> scores.get(round) / other.scores.get(round))
                .toList())
        .median();
  }

  private double[] sorted() {
    return scores.stream().mapToDouble(Double::doubleValue).sorted().toArray();
  }
}
