package dev.weir.internal.cli.logs;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** How many lines could not be read, and the first few. */
public final class BadLines {
  private static final int MAX_SHOWN = 5;
  private static final int MAX_SHOWN_LENGTH = 160;

  /** A line by its log and number, and its start or what is wrong with it. */
  public record Example(String place, String text) {
    @Override
    public String toString() {
      return place + ": " + text;
    }
  }

  private final List<Example> examples = new ArrayList<>();
  private long count;

  /** How many. */
  public long count() {
    return count;
  }

  /** The first few. */
  public List<Example> examples() {
    return examples;
  }

  void add(String log, long number, String line) {
    if (count++ < MAX_SHOWN) {
      examples.add(
          new Example(
              log + ":" + number,
              line.substring(0, Math.min(MAX_SHOWN_LENGTH, line.length())).strip()));
    }
  }

  /** The rest of a log is lost, which is always shown. */
  void cutShort(String log, long number, IOException problem) {
    String why = problem instanceof EOFException ? "it ends too soon" : problem.getMessage();
    count++;
    examples.add(new Example(log + ":" + number, "the rest cannot be read (" + why + ")"));
  }
}
