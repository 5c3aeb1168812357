package dev.weir.internal.support;

import org.jspecify.annotations.Nullable;

/** The decimal text of numbers that come again and again, such as a limit or a window's end. */
public final class RecentNumbers {
  private record Known(long number, String text) {}

  /** Threads may overwrite each other's entries, which are immutable, and so are safe to share. */
  private static final @Nullable Known[] KNOWN = new Known[256];

  private RecentNumbers() {}

  /** As {@link Long#toString(long)}. */
  public static String text(long number) {
    int slot = (int) ((number * 0x9E3779B97F4A7C15L) >>> 56);
    Known known = KNOWN[slot];
    if (known == null || known.number() != number) {
      known = new Known(number, Long.toString(number));
      KNOWN[slot] = known;
    }
    return known.text();
  }
}
