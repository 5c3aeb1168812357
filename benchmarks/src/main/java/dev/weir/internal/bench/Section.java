package dev.weir.internal.bench;

import static dev.weir.internal.bench.Workload.Style.ASYNC;
import static dev.weir.internal.bench.Workload.Style.BLOCKING;
import static dev.weir.internal.bench.Workload.Style.SAMPLED;

import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;

/** A table of the performance page, and the heats that fill it. */
record Section(String name, int nodes, List<Heat> heats) {
  static final Workload MANY_KEYS = Workload.admitted("many-keys", BLOCKING, 64, 10_000);

  static final List<Section> ALL =
      List.of(
          new Section(
              "redis",
              1,
              List.of(
                  new Heat(
                      "64 threads, 10,000 keys",
                      MANY_KEYS,
                      List.of(
                          Contender.WEIR,
                          Contender.FIXED,
                          Contender.SLIDING,
                          Contender.TOKENS,
                          Contender.REDISSON,
                          Contender.BUCKET4J),
                      OptionalDouble.of(1.5)),
                  Heat.of(
                      "64 threads, one key",
                      Workload.admitted("hot-key", BLOCKING, 64, 1),
                      Contender.WEIR,
                      1.5),
                  Heat.of(
                      "One thread",
                      Workload.admitted("one-thread", BLOCKING, 1, 10_000),
                      Contender.WEIR,
                      1),
                  Heat.of(
                      "Async, 256 in flight",
                      Workload.admitted("async", ASYNC, 256, 10_000),
                      Contender.WEIR,
                      2))),
          new Section(
              "local",
              1,
              List.of(
                  Heat.of(
                      "A flood on a spent key",
                      new Workload("flood", SAMPLED, 64, 1, 100, Duration.ofDays(1)),
                      Contender.WEIR,
                      50),
                  Heat.of(
                      "A leased hot key",
                      Workload.admitted("leased", SAMPLED, 64, 1),
                      Contender.LEASED,
                      50))),
          new Section(
              "counting",
              1,
              List.of(
                  rising("Ids, one thread", 1, Contender.IDS),
                  rising("Ids, 64 threads", 64, Contender.IDS),
                  rising("A buffered counter, 64 threads", 64, Contender.BUFFERED))),
          new Section(
              "cluster",
              3,
              List.of(
                  Heat.of(
                      "64 threads, 10,000 keys",
                      MANY_KEYS,
                      Contender.WEIR,
                      Contender.REDISSON,
                      Contender.BUCKET4J))),
          new Section(
              "growth",
              1,
              List.of(
                  Heat.of(
                      "100,000 keys",
                      Workload.admitted("more-keys", BLOCKING, 64, Customers.COUNT),
                      Contender.WEIR,
                      Contender.MONTHLY,
                      Contender.PROVIDED),
                  Heat.of("A limit of 500", fullWindow("small-limit", 500), Contender.UNCACHED),
                  Heat.of(
                      "A limit of 5,000", fullWindow("large-limit", 5000), Contender.UNCACHED))));

  /**
   * A workload and who runs it.
   *
   * @param target for the ratio of the first contender to the best peer
   */
  record Heat(String title, Workload workload, List<Contender> contenders, OptionalDouble target) {
    static Heat of(String title, Workload workload, Contender weir, double target) {
      return new Heat(
          title,
          workload,
          List.of(weir, Contender.REDISSON, Contender.BUCKET4J),
          OptionalDouble.of(target));
    }

    static Heat of(String title, Workload workload, Contender... contenders) {
      return new Heat(title, workload, List.of(contenders), OptionalDouble.empty());
    }
  }

  static List<Workload> workloads() {
    return ALL.stream().flatMap(it -> it.heats.stream()).map(Heat::workload).distinct().toList();
  }

  private static Heat rising(String title, int threads, Contender weir) {
    Workload workload = Workload.admitted("rising-" + threads, SAMPLED, threads, 1);
    return new Heat(title, workload, List.of(weir, Contender.INCR), OptionalDouble.of(100));
  }

  /** The period is short so that permits expire, and are taken again, within a turn. */
  private static Workload fullWindow(String name, long permits) {
    return new Workload(name, BLOCKING, 64, 2, permits, Duration.ofMillis(500));
  }

  @Override
  public String toString() {
    return name;
  }
}
