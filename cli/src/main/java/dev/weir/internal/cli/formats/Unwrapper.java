package dev.weir.internal.cli.formats;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes the wrappers off the lines of one log, and joins the lines that they have cut. */
final class Unwrapper {
  private static final int MAX_LENGTH = 1 << 15;

  private final List<Wrapper> wrappers;

  /** The start of a line on standard error (true), and of one on any other stream. */
  private final Map<Boolean, String> unfinished = new HashMap<>();

  /** Takes them from the outside in. */
  Unwrapper(List<Wrapper> wrappers) {
    this.wrappers = wrappers;
  }

  /** The line as its server wrote it, or an empty text if it goes on in a later one. */
  String unwrap(String line) {
    String text = line;
    for (Wrapper wrapper : wrappers) {
      Wrapper.Piece piece = wrapper.open(text);
      text = piece.stream().isEmpty() ? piece.text() : join(piece);
    }
    return text.strip();
  }

  private String join(Wrapper.Piece piece) {
    boolean isError = piece.stream().equals("stderr");
    String start = unfinished.remove(isError);
    String text = start == null ? piece.text() : start + piece.text();
    if (piece.isCut() && text.length() <= MAX_LENGTH) {
      unfinished.put(isError, text);
      return "";
    }
    return text;
  }
}
