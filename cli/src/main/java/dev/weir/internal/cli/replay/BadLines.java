package dev.weir.internal.cli.replay;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** How many lines could not be read, and the first few. */
public final class BadLines {
  private static final int MAX_SHOWN = 5;
  private static final int MAX_SHOWN_LENGTH = 160;

  private final List<String> examples = new ArrayList<>();
  private long count;

  /** How many. */
  public long count() {
    return count;
  }

  List<String> examples() {
    return examples;
  }

  void add(String log, long number, String line) {
    if (count++ < MAX_SHOWN) {
      examples.add(
          log
              + ":"
              + number
              + ": "
              + line.substring(0, Math.min(MAX_SHOWN_LENGTH, line.length())).strip());
    }
  }

  /** The rest of a log is lost, which is always shown. */
  void cutShort(String log, long number, IOException problem) {
    String why = problem instanceof EOFException ? "it ends too soon" : problem.getMessage();
    count++;
    examples.add(log + ":" + number + ": the rest cannot be read (" + why + ")");
  }
}
