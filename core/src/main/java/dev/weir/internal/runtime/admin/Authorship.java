package dev.weir.internal.runtime.admin;

import dev.weir.internal.runtime.fleet.Change;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Who makes a change, and why. Both are only ever shown as text. */
public record Authorship(String who, String reason) {
  private static final int MAX_LENGTH = 200;

  /** Checks them. */
  public Authorship {
    who = checked("author", who);
    reason = checked("reason", reason);
    if (who.isEmpty()) {
      throw new IllegalArgumentException("a change needs an author");
    }
  }

  Change change(
      Change.Kind kind,
      String limit,
      String target,
      List<String> handles,
      String value,
      long now,
      long until) {
    String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 10);
    return new Change(id, kind, limit, target, handles, value, who, reason, now, until, "");
  }

  private static String checked(String what, String text) {
    if (text.strip().length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "the " + what + " may have " + MAX_LENGTH + " characters at most");
    }
    return text.strip();
  }
}
