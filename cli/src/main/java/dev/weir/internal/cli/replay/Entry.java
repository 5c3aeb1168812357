package dev.weir.internal.cli.replay;

import dev.weir.internal.rules.request.Hosts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of an access log.
 *
 * @param time in epoch milliseconds
 * @param order its place among the lines read, which settles ties
 * @param length of its line, as a measure of the memory it takes
 * @param host the virtual host, if the line starts with one
 * @param rest what follows the request, which few rules ask for
 */
record Entry(
    long time,
    long order,
    int length,
    @Nullable String host,
    String peer,
    @Nullable String user,
    String method,
    String target,
    int status,
    String rest)
    implements Comparable<Entry> {
  /** The lines of a header. */
  List<String> header(String name) {
    return host != null && name.equalsIgnoreCase(Hosts.HEADER)
        ? List.of(host)
        : LineParser.header(rest, name);
  }

  @Override
  public int compareTo(Entry other) {
    return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
  }
}
