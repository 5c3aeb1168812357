package dev.weir.internal.bench;

import java.util.List;
import java.util.stream.Stream;

/** A workload, who runs it, and what they are compared by. */
record Heat(String title, Workload workload, List<Contender> contenders, List<Target> targets) {
  /** The ratio to the best peer that a contender is to reach. */
  record Target(Contender contender, Measure measure, double ratio) {}

  static Heat of(String title, Workload workload, Contender... contenders) {
    return new Heat(title, workload, List.of(contenders), List.of());
  }

  /** The same, with a target for its first contender. */
  Heat aiming(Measure measure, double ratio) {
    return aiming(contenders.get(0), measure, ratio);
  }

  Heat aiming(Contender contender, Measure measure, double ratio) {
    Target added = new Target(contender, measure, ratio);
    return new Heat(
        title, workload, contenders, Stream.concat(targets.stream(), Stream.of(added)).toList());
  }

  List<Measure> measures() {
    return targets.stream().map(Target::measure).distinct().toList();
  }

  /** A target's name in the chart. */
  String label(Target target) {
    return title
        + (target.contender().equals(contenders.get(0)) ? "" : ", " + target.contender())
        + ", "
        + target.measure();
  }
}
