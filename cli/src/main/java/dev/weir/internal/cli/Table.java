package dev.weir.internal.cli;

import java.util.ArrayList;
import java.util.List;

/** Rows of text in columns that line up. */
final class Table {
  /** A longer cell pushes on the rest of its own row, and leaves the other rows narrow. */
  private static final int MAX_WIDTH = 48;

  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  Table(String... headings) {
    widths = new int[headings.length];
    add(headings);
  }

  void add(String... cells) {
    rows.add(List.of(cells));
    for (int i = 0; i < cells.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, cells[i].length()));
    }
  }

  List<String> lines() {
    return rows.stream().map(this::line).toList();
  }

  private String line(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.size(); i++) {
      line.append(cells.get(i))
          .append(" ".repeat(2 + Math.max(0, widths[i] - cells.get(i).length())));
    }
    return line.toString().stripTrailing();
  }
}
