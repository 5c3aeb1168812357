package dev.weir.internal.cli.replay;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One line of an access log.
 *
 * @param time in epoch milliseconds
 * @param order its place among the lines read, which settles ties
 * @param length of its line, as a measure of the memory it takes
 * @param headers by lower-case name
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
    Map<String, List<String>> headers)
    implements Comparable<Entry> {
  @Override
  public int compareTo(Entry other) {
    return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
  }
}
