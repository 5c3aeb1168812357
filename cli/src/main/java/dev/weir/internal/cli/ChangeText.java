package dev.weir.internal.cli;

import dev.weir.internal.runtime.fleet.Change;

/** An operator's change, in words. */
final class ChangeText {
  private ChangeText() {}

  static String line(Change change, long now) {
    return "%s, %s; change %s by %s%s"
        .formatted(
            change.describe(),
            end(change, now),
            change.id(),
            change.who(),
            change.reason().isEmpty() ? "" : ": " + change.reason());
  }

  /** When it ends, or how it has ended. */
  static String end(Change change, long now) {
    String until = Times.instant(change.until());
    if (change.isActive(now)) {
      return "until " + until + " (in " + Times.length(change.until() - now) + ")";
    }
    if (change.kind() == Change.Kind.RESET) {
      return "done";
    }
    return change.undoneBy().isEmpty()
        ? "ended " + until
        : "undone " + until + " by " + change.undoneBy();
  }
}
