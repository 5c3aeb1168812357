package dev.weir.internal.agent;

import dev.weir.internal.support.BundledLogging;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Logs to standard error, since to touch java.util.logging first would fix its configuration. */
public final class StandardError extends BundledLogging {
  @Override
  protected void write(Level level, String message, @Nullable Throwable cause) {
    System.err.println(level + " " + message);
    if (cause != null) {
      cause.printStackTrace(System.err);
    }
  }
}
