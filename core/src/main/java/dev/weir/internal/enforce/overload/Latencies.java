package dev.weir.internal.enforce.overload;

import java.util.stream.Stream;

/** The times of all routes, in a table of fixed size. Routes that fall on one place share it. */
final class Latencies {
  private static final int PLACES = 256;

  private final RouteTimes[] routes =
      Stream.generate(RouteTimes::new).limit(PLACES).toArray(RouteTimes[]::new);

  /** A path's segments that have a digit are taken for ids, and left out. */
  RouteTimes of(String method, String path) {
    int hash = method.hashCode();
    int segment = 0;
    boolean isId = false;
    for (int i = 0; i <= path.length(); i++) {
      char c = i < path.length() ? path.charAt(i) : '/';
      if (c == '/') {
        hash = 31 * hash + (isId ? 0 : segment);
        segment = 0;
        isId = false;
      } else {
        segment = 31 * segment + c;
        isId |= c >= '0' && c <= '9';
      }
    }
    return routes[(hash * 0x9E3779B9) >>> 24];
  }

  /**
   * Adds what has been recorded to the open window, and says how many watched requests that were.
   */
  long collect() {
    long count = 0;
    for (RouteTimes route : routes) {
      long more = route.collect();
      count += route.isWatched() ? more : 0;
    }
    return count;
  }

  /**
   * Takes the open window's latencies as the watched routes' baselines. If those had a queue in
   * them, so have the baselines of the routes that the window has missed.
   */
  void adopt() {
    Window all = Window.empty(0);
    for (RouteTimes route : routes) {
      all = route.peek(all);
    }
    for (RouteTimes route : routes) {
      if (all.latency() < 0.8 * all.baseline()) {
        route.deflate(all.latency() / all.baseline());
      }
      if (route.isWatched()) {
        route.adopt();
      }
    }
  }

  /** Keeps the open window's long requests from being taken for streams or long polls. */
  void excuse() {
    for (RouteTimes route : routes) {
      route.excuse();
    }
  }

  Window close(double length, boolean learning) {
    Window all = Window.empty(length);
    for (RouteTimes route : routes) {
      all = route.close(all, learning);
    }
    return all;
  }
}
