package dev.weir.internal.support;

import java.util.ArrayList;
import java.util.List;
import org.slf4j.event.Level;

/** The tests' slf4j back end. */
public final class Logged extends BundledLogging {
  private static final ThreadLocal<List<String>> LINES = new ThreadLocal<>();

  /** What Weir logs on this thread during some work, each line after its level. */
  public static List<String> during(Runnable work) {
    List<String> lines = new ArrayList<>();
    LINES.set(lines);
    try {
      work.run();
    } finally {
      LINES.remove();
    }
    return lines;
  }

  @Override
  protected void write(Level level, String message, Throwable cause) {
    if (LINES.get() != null) {
      LINES.get().add(level + " " + message);
    }
  }
}
