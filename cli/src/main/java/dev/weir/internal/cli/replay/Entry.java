package dev.weir.internal.cli.replay;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of an access log.
 *
 * @param time in epoch milliseconds
 * @param order its place among the lines read, which settles ties
 * @param length of its line, as a measure of the memory it takes
 * @param rest what follows the request, which few rules ask for
 */
record Entry(
    long time,
    long order,
    int length,
    String peer,
    @Nullable String user,
    String method,
    String target,
    int status,
    String rest)
    implements Comparable<Entry> {
  /** The lines of a header. */
  List<String> header(String name) {
    return LineParser.header(rest, name);
  }

  @Override
  public int compareTo(Entry other) {
    return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
  }
}
