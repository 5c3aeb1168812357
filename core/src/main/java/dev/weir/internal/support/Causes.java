package dev.weir.internal.support;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks into an exception. */
public final class Causes {
  /** Causes can form a circle. */
  private static final int MAX = 32;

  private Causes() {}

  /** The exception and then its causes, down to the root; none for null. */
  public static List<Throwable> of(@Nullable Throwable thrown) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable cause = thrown; cause != null && causes.size() < MAX; cause = cause.getCause()) {
      causes.add(cause);
    }
    return causes;
  }
}
