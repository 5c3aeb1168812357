package dev.weir.internal.enforce.overload;

/**
 * Notices that a great many requests are in flight, and always the same number, though they come
 * and go. Then the server's threads are used up, and the queue is in front of it. That shows an
 * overload which began before any baseline was known.
 */
final class Plateau {
  /** It is half of Tomcat's and Jetty's threads. */
  private static final int LEAST = 100;

  private static final int TICKS = 10;

  private int level;
  private int ticks;
  private long completed;

  /**
   * A level that has been reported. A client with so many connections looks the same, and is probed
   * only once.
   */
  private int reported;

  void note(int inFlight, long completions) {
    if (inFlight < LEAST || !isAbout(level, inFlight)) {
      level = inFlight;
      ticks = 0;
      completed = 0;
    } else {
      ticks++;
      completed += completions;
    }
  }

  /** Whether there is one that it has not reported before. */
  boolean isNews() {
    boolean news = ticks >= TICKS && completed >= level / 4 && !isAbout(reported, level);
    reported = news ? level : reported;
    return news;
  }

  /** Random arrivals would vary by the square root, which is five times as much or more. */
  private static boolean isAbout(int level, int count) {
    return Math.abs(count - level) <= Math.sqrt(level) / 5;
  }
}
