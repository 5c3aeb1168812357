package dev.weir.internal.cli.replay;

import dev.weir.internal.cli.formats.Entry;
import dev.weir.internal.rules.Condition;
import dev.weir.internal.rules.Rule;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts the lines that lack a field which one limit's conditions test, and so cannot meet them.
 */
final class MissingFields {
  private final List<Condition.Header> tested;
  private final long[] lacking;
  private long lines;

  MissingFields(Rule rule) {
    this.tested = rule.scope().when().onHeaders();
    this.lacking = new long[tested.size()];
  }

  void add(Entry entry) {
    lines++;
    for (int i = 0; i < lacking.length; i++) {
      lacking[i] += entry.header(tested.get(i).name()).isEmpty() ? 1 : 0;
    }
  }

  /** Why the replay says nothing of the limit, if every line lacks some field. */
  Optional<String> fatal() {
    return missed()
        .filter(i -> lacking[i] == lines)
        .findFirst()
        .map(i -> "this log has no " + tested.get(i).source() + " for its when to test");
  }

  List<String> notes() {
    return missed()
        .map(
            i ->
                TextReport.format(
                    "the log has no %s for %,d requests, which do not meet its when",
                    tested.get(i).source(), lacking[i]))
        .toList();
  }

  private Stream<Integer> missed() {
    return IntStream.range(0, lacking.length).filter(i -> lacking[i] > 0).boxed();
  }
}
